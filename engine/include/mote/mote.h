// Mote for C99, and for every language that binds C. It mirrors the C++ API, whose headers say more.
//
// A call that can fail returns a mote_result and changes nothing when it does. Its last argument is a
// mote_error for the reason, or NULL. Options may be NULL for the defaults; to change some, start from
// mote_default_...(). Any other null pointer is an error. Text is UTF-8, and matrices are column-major.
#pragma once

#include <mote/c/base.h>
#include <mote/c/effect.h>
#include <mote/c/gl.h>
#include <mote/c/instance_data.h>
#include <mote/c/random.h>
#include <mote/c/world.h>
