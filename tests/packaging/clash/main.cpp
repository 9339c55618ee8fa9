// Uses the host's own copy of each library beside Mote's, and checks that neither disturbs the other.

#include <cstdio>
#include <cstdlib>
#include <sstream>

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <imgui.h>

// Built so that Mote would go wrong with them: this stb reads no PNG, and these meshes hold doubles.
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNM
#include <stb_image.h>
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#include <mote/gl.hpp>
#include <mote/mote.hpp>

bool glew_works();

namespace {

constexpr const char* triangle = "v 0 0 0\nv 0.001 0 0\nv 0 0.001 0\nf 1 2 3\n";
constexpr const char* green_square = R"(
[[emitter]]
bursts = [{ count = 1 }]
shape = { type = "mesh", mesh = "triangle.obj" }
speed = 0
size = 1
texture = "green.png"
blend = "additive"
)";

void require(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "failed: %s\n", what);
    std::exit(1);
}

mote::Result<std::string> read_file(const std::string& path) {
    if (path == "triangle.obj") return std::string(triangle);
    std::string png;
    const unsigned char green[] = {0, 255, 0, 255};
    const auto append = [](void* to, void* bytes, int size) {
        static_cast<std::string*>(to)->append(static_cast<char*>(bytes), size);
    };
    stbi_write_png_to_func(append, &png, 1, 1, 4, green, 0);
    return png;
}

void use_the_hosts_libraries() {
    require(glew_works(), "GLEW");
    ImGui::DestroyContext(ImGui::CreateContext());

    const stbi_uc grey[] = "P5 1 1 255 x";
    int width = 0, height = 0;
    stbi_uc* pixel = stbi_load_from_memory(grey, sizeof grey - 1, &width, &height, nullptr, 1);
    require(pixel != nullptr && *pixel == 'x', "the host's stb_image");
    stbi_image_free(pixel);

    tinyobj::ObjReader reader;
    require(reader.ParseFromString(triangle, "") && reader.GetAttrib().vertices.size() == 9,
            "the host's tinyobjloader");
}

void draw_with_mote(const GladGLContext& gl) {
    const auto effect = mote::parse_effect(green_square, "effect.toml", {read_file});
    require(bool(effect), effect ? "" : effect.error().message.c_str());
    auto renderer = mote::Renderer::create(glfwGetProcAddress);
    require(bool(renderer), "Renderer::create");
    mote::World world;
    world.play(*effect);
    gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    // As an engine with a compatibility context may leave it. Additive particles have no alpha.
    constexpr GLenum alpha_test = 0x0BC0;
    reinterpret_cast<void (*)(GLenum, GLfloat)>(glfwGetProcAddress("glAlphaFunc"))(GL_GREATER, 0.5f);
    gl.Enable(alpha_test);
    require(world.step(0.1) && renderer->draw(world, {}), "a step and a draw");
    require(gl.IsEnabled(alpha_test) == GL_TRUE, "the host's alpha test");

    unsigned char centre[4]{};
    gl.ReadPixels(32, 32, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, centre);
    require(centre[0] == 0 && centre[1] == 255 && centre[2] == 0, "a green pixel");
}

void edit_with_mote() {
    auto spec = mote::parse_spec("[[emitter]]\nrate = 1\n");
    require(bool(spec), "parse_spec");
    const mote::fields::Object effect = mote::fields::describe(*spec);
    const auto emitter = std::get<mote::fields::List>(effect.record->find("emitter")->of(effect))[0];
    *std::get<double*>(emitter.record->find("rate")->of(emitter)) = -1;
    require(mote::check_effect(*spec).mistakes.at(0).path == "emitter[0].rate",
            "a mistake in the edited field");
}

}  // namespace

int main() {
    require(glfwInit(), "glfwInit");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_COMPAT_PROFILE);
    GLFWwindow* window = glfwCreateWindow(64, 64, "clash", nullptr, nullptr);
    require(window != nullptr, "a window");
    glfwMakeContextCurrent(window);
    GladGLContext gl{};
    require(gladLoadGLContext(&gl, glfwGetProcAddress) != 0, "the host's glad");

    use_the_hosts_libraries();
    draw_with_mote(gl);
    edit_with_mote();
    use_the_hosts_libraries();
    glfwTerminate();
}
