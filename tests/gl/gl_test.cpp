#include <fstream>
#include <iterator>

#include "embedded/gl_test_files.hpp"
#include "gl/fixture.hpp"
#include "gl/program.hpp"
#include "gl/state.hpp"

namespace mote {
namespace {

using testing::HasSubstr;
using Gl = test::GlTest;

constexpr std::string_view empty_kernel = "#version 430\nlayout(local_size_x = 1) in; void main() {}";

TEST(Embedding, KeepsEveryByte) {
    std::ifstream file(MOTE_SOURCE_DIR "/tests/gl/CMakeLists.txt", std::ios::binary);
    const auto& [name, text] = embedded::gl_test_files::files[0];
    EXPECT_EQ(name, "CMakeLists.txt");
    EXPECT_EQ(text, std::string(std::istreambuf_iterator(file), {}));
}

TEST(Loading, WithoutAContextIsAnError) {
    const auto loaded = gl::Context::load(HeadlessContext::loader(), {3, 3}, "drawing");
    ASSERT_FALSE(loaded);
    EXPECT_EQ(loaded.error().message, "drawing needs OpenGL 3.3, but no context is current");
}

TEST_F(Gl, ALoaderThatFindsNothingIsNamed) {
    const auto loaded = gl::Context::load([](const char*) -> void* { return nullptr; }, {3, 3}, "drawing");
    ASSERT_FALSE(loaded);
    EXPECT_THAT(loaded.error().message, HasSubstr("the loader does not find glGetString"));
}

TEST_F(Gl, TooOldAContextIsNamed) {
    const auto loaded = gl::Context::load(HeadlessContext::loader(), {9, 0}, "drawing");
    ASSERT_FALSE(loaded);
    EXPECT_THAT(loaded.error().message, HasSubstr("needs OpenGL 9.0, but this context has 4."));
}

TEST_F(Gl, ADebugContextReportsErrors) {
    gl().Enable(GL_TEXTURE0);
    EXPECT_THAT(context->take_errors(), testing::SizeIs(2));  // The message, and the queue's entry.
}

TEST_F(Gl, ObjectsAreDeletedUnlessAbandoned) {
    for (const bool abandon : {false, true}) {
        const auto own = *gl::Context::load(HeadlessContext::loader(), {3, 3}, "a test");
        GLuint name = 0;
        {
            const gl::Program program(*own);
            name = program;
            if (abandon) own->abandon();
        }
        EXPECT_EQ(gl().IsProgram(name), abandon);
    }
}

TEST_F(Gl, ABadShaderGivesTheDriversLog) {
    const auto program =
        gl::make_program(gl(), "tests", {{GL_COMPUTE_SHADER, "#version 430\nvoid main() { oops; }"}});
    ASSERT_FALSE(program);
    EXPECT_THAT(program.error().message, testing::AllOf(HasSubstr("tests"), HasSubstr("oops")));
    context->take_errors();  // A driver may report the log here as well.
}

TEST_F(Gl, ComputeStateComesBack) {
    const auto hosts = *gl::make_program(gl(), "the host", {{GL_COMPUTE_SHADER, empty_kernel}});
    const gl::Buffer ranged(gl());
    const gl::Buffer generic(gl());
    gl().BindBuffer(GL_COPY_READ_BUFFER, ranged);
    ASSERT_TRUE(gl::allocate(gl(), GL_COPY_READ_BUFFER, 4096, GL_STATIC_DRAW));
    gl().BindBufferRange(GL_SHADER_STORAGE_BUFFER, 7, ranged, 1024, 512);
    gl().BindBuffer(GL_SHADER_STORAGE_BUFFER, generic);
    gl().UseProgram(hosts);
    {
        const gl::SavedComputeState saved(gl());
        gl().UseProgram(0);
        gl().BindBuffer(GL_COPY_READ_BUFFER, 0);
        gl().BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, ranged);
        gl().BindBufferBase(GL_SHADER_STORAGE_BUFFER, 7, generic);
    }
    const auto indexed = [&](GLenum name, GLuint index) {
        GLint64 value = -1;
        gl().GetInteger64i_v(name, index, &value);
        return value;
    };
    EXPECT_EQ(gl().integer(GL_CURRENT_PROGRAM), hosts);
    EXPECT_EQ(gl().integer(GL_COPY_READ_BUFFER_BINDING), ranged);
    EXPECT_EQ(gl().integer(GL_SHADER_STORAGE_BUFFER_BINDING), generic);
    EXPECT_EQ(indexed(GL_SHADER_STORAGE_BUFFER_BINDING, 0), 0);
    EXPECT_EQ(indexed(GL_SHADER_STORAGE_BUFFER_BINDING, 7), ranged);
    EXPECT_EQ(indexed(GL_SHADER_STORAGE_BUFFER_START, 7), 1024);
    EXPECT_EQ(indexed(GL_SHADER_STORAGE_BUFFER_SIZE, 7), 512);
}

}  // namespace
}  // namespace mote
