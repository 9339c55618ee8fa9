// A scene with its own glad and depth buffer: a fire in a ring of stones, and a wisp that weaves between
// them. With an argument, it closes after that many frames.

#include <cstdio>
#include <cstdlib>

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <mote/gl.hpp>
#include <mote/mote.hpp>

// Instance 0 is the ground, 1 the hearth, and the rest are stones. Each is a cube of 14 vertices in a strip.
constexpr const char* vertex_shader = R"(#version 330
uniform mat4 camera;
out vec3 position;
void main() {
    vec3 corner = vec3(ivec3(0x287a, 0x02af, 0x31e3) >> gl_VertexID & 1) - vec3(0.5, 0, 0.5);
    float angle = gl_InstanceID * 6.2832 / 9;
    position = gl_InstanceID == 0 ? corner * vec3(90, -1, 90)
             : gl_InstanceID == 1 ? corner * vec3(1, 0.25, 1)
             : corner * vec3(0.4, 1.4 + 0.25 * sin(angle * 4), 0.7) + vec3(3, 0, 0);
    position.xz *= mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    gl_Position = camera * vec4(position, 1);
})";

constexpr const char* fragment_shader = R"(#version 330
uniform vec3 wisp;
in vec3 position;
out vec4 color;
float light_from(vec3 lamp, vec3 normal) {
    vec3 way = lamp - position;
    return max(dot(normal, normalize(way)), 0) / (1 + dot(way, way));
}
void main() {
    vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
    vec3 light = vec3(1.1, 0.36, 0.08) * light_from(vec3(0, 0.9, 0), normal) +
                 vec3(0.03, 0.2, 0.4) * light_from(wisp, normal) +
                 vec3(0.5, 0.8, 1.6) * light_from(vec3(-4, 6, 6), normal) * min(position.y + 0.1, 1);
    color = vec4(pow(light + vec3(0.002, 0.003, 0.007), vec3(1 / 2.2)), 1);
})";

GLuint make_stone_program() {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] :
         {std::pair(GL_VERTEX_SHADER, vertex_shader), std::pair(GL_FRAGMENT_SHADER, fragment_shader)}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

template <class T>
bool failed(const mote::Result<T>& result) {
    if (!result) std::fprintf(stderr, "%s\n", result.error().message.c_str());
    return !result;
}

bool run(GLFWwindow* window, long frames) {
    const auto fire = mote::load_effect(EFFECTS "/fire.toml");
    const auto sparkle = mote::load_effect(EFFECTS "/wisp.toml");
    auto renderer = mote::Renderer::create(glfwGetProcAddress);
    if (failed(fire) || failed(sparkle) || failed(renderer)) return false;

    const auto wisp_at = [](float t) {
        const float radius = 3 + 0.9f * std::cos(t * 4.5f);
        return glm::vec3(radius * std::cos(t), 0.9f + 0.4f * std::sin(t * 1.7f), radius * std::sin(t));
    };
    mote::World world;
    world.play(*fire, {.transform = glm::vec3(0, 0.3f, 0)});
    const mote::Instance wisp = world.play(*sparkle, {.transform = wisp_at(0)});

    // The scene sets its state once, since Mote puts back whatever it changes.
    const GLuint stones = make_stone_program();
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glUseProgram(stones);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.06f, 0.07f, 0.105f, 1);

    glfwSetTime(0);
    for (double before = 0; !glfwWindowShouldClose(window) && frames-- != 0; glfwPollEvents()) {
        const double now = glfwGetTime();
        const auto t = static_cast<float>(now);
        const glm::vec3 at = wisp_at(t * 0.8f);
        world.set_transform(wisp, at);
        if (failed(world.step(now - before))) return false;
        before = now;

        glm::ivec2 size;
        glfwGetFramebufferSize(window, &size.x, &size.y);
        const glm::vec2 extent = glm::max(size, 1);
        const glm::vec3 eye(9 * std::sin(t * 0.05f), 4.6f, 9 * std::cos(t * 0.05f));
        const glm::mat4 view = glm::lookAt(eye, {0, 0.5f, 0}, {0, 1, 0});
        const glm::mat4 projection = glm::perspective(0.6f, extent.x / extent.y, 0.1f, 100.0f);
        const glm::mat4 camera = projection * view;

        glViewport(0, 0, size.x, size.y);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUniformMatrix4fv(glGetUniformLocation(stones, "camera"), 1, GL_FALSE, &camera[0][0]);
        glUniform3f(glGetUniformLocation(stones, "wisp"), at.x, at.y, at.z);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 14, 11);

        // The shader above writes sRGB values itself, so the window is a plain target.
        const mote::DrawOptions options{
            .view = view, .projection = projection, .target = mote::Encoding::plain};
        if (failed(renderer->draw(world, options))) return false;
        glfwSwapBuffers(window);
    }
    return glGetError() == GL_NO_ERROR;
}

int main(int argc, char** argv) {
    glfwSetErrorCallback([](int, const char* message) { std::fprintf(stderr, "%s\n", message); });
    if (!glfwInit()) return 1;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    GLFWwindow* window = glfwCreateWindow(1280, 720, "Mote in a GLFW scene", nullptr, nullptr);
    if (window == nullptr) return 1;
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    gladLoadGL(glfwGetProcAddress);

    const bool ran = run(window, argc > 1 ? std::atol(argv[1]) : -1);
    glfwTerminate();
    return ran ? 0 : 1;
}
