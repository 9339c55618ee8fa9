#pragma once

// Everything in mote::random, which links alone. The same seed and calls give the same values on every
// platform, whatever flags the caller is compiled with.

#include <mote/random/chain.hpp>
#include <mote/random/generator.hpp>
#include <mote/random/weighted.hpp>
