#pragma once

// Everything in mote::core. <mote/gl.hpp> adds drawing and the GPU back end.

#include <mote/effect.hpp>
#include <mote/limits.hpp>
#include <mote/world.hpp>
