#pragma once

// Everything in mote::core. <mote/gl.hpp> adds drawing and the GPU back end.

#include <mote/editing.hpp>
#include <mote/effect.hpp>
#include <mote/fields.hpp>
#include <mote/limits.hpp>
#include <mote/world.hpp>
