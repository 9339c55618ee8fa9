#pragma once

// What most tests include.

#include <random>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "../../cmake/precompiled.hpp"
