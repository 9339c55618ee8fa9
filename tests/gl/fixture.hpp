#pragma once

#include <gmock/gmock.h>

#include "headless/headless.hpp"

namespace mote::test {

/// A test with a fresh debug context. It fails if OpenGL reports an error.
class GlTest : public testing::Test {
protected:
    void SetUp() override {
        auto made = HeadlessContext::create({.version = {4, 3}, .debug = true});
        ASSERT_TRUE(made) << made.error().message;
        context = *std::move(made);
    }

    void TearDown() override {
        if (!context) return;
        EXPECT_THAT(context->take_errors(), testing::IsEmpty());
    }

    const gl::Context& gl() const { return context->gl(); }

    std::unique_ptr<HeadlessContext> context;
};

}  // namespace mote::test
