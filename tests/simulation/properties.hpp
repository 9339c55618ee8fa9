#pragma once

// What the property tests share.

#include <rapidcheck.h>

#include "simulation/fixture.hpp"
#include "support/generated_effects.hpp"

namespace mote::test {

/// MOTE_CASE_FACTOR multiplies the number of cases of every property.
inline int case_factor() {
    const char* text = std::getenv("MOTE_CASE_FACTOR");
    if (text == nullptr) return 1;
    char* end = nullptr;
    const long factor = std::strtol(text, &end, 10);
    if (*end != '\0' || factor < 1 || factor > 1'000'000)
        throw std::runtime_error("MOTE_CASE_FACTOR must be a whole number from 1 to 1000000");
    return static_cast<int>(factor);
}

/// RapidCheck, with a number of cases that suits a property which may compile shaders.
template <class Property>
void check(int cases, Property property) {
    rc::detail::TestParams parameters = rc::detail::configuration().testParams;
    parameters.maxSuccess = cases * case_factor();
    parameters.disableShrinking = true;
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

inline void assert_same(const std::vector<Particle>& got, const std::vector<Particle>& expected,
                        float tolerance) {
    testing::StringMatchResultListener difference;
    if (!same_particles(expected, tolerance).MatchAndExplain(got, &difference)) RC_FAIL(difference.str());
}

inline Effect generate(const Modules& modules) {
    return must(make_effect(*rc::gen::resize(rc::kNominalSize, any_effect(modules))));
}

}  // namespace mote::test
