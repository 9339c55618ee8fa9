// Mote's headers after the macros of Xlib and Qt.

#include <X11/Xlib.h>

#define emit
#define slots
#define signals public

#include <mote/mote.h>
#include <mote/editing.hpp>
#include <mote/fields.hpp>
#include <mote/gl.hpp>
#include <mote/mote.hpp>

Status calls_beside_macros(mote::World& world, mote::Instance instance) {
    const mote::Result<mote::InstanceStatus> status = world.status(instance);
    emit world.spawn(instance, 0, {});
    return status && world.status().slot_count() != 0 ? True : False;
}
