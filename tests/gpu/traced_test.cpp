// Every traced operation, run as a compute shader, against its scalar definition on the same inputs.
//
// Results have the same bits, except where GLSL 4.30, section 4.7.1, gives a driver room: division and square
// roots have an error, denormals may or may not be flushed, and NaNs need not exist.

#include <filesystem>
#include <fstream>
#include <limits>
#include <set>

#include "gl/fixture.hpp"
#include "gl/program.hpp"
#include "gpu/traced_cases.hpp"
#include "lanes/float_mode.hpp"
#include "lanes/lanes.hpp"
#include "support/must.hpp"

namespace mote::lanes {
namespace {

using Op = Graph::Op;

/// The definition of a function, from the back end's own shaders.
std::string back_end_function(const std::string& signature) {
    for (const auto& file : std::filesystem::directory_iterator(MOTE_SOURCE_DIR "/shaders/gpu")) {
        std::string text;
        std::getline(std::ifstream(file.path()), text, '\0');
        const std::size_t start = text.find(signature);
        if (start != std::string::npos) return text.substr(start, text.find("\n}\n", start) + 3 - start);
    }
    throw std::runtime_error("no shader defines " + signature);
}

/// The results of all samples, one after another.
Words run_on_gpu(const gl::Context& gl, const Case& each) {
    constexpr std::size_t group = 64;
    const std::size_t groups = (each.inputs.size() + group - 1) / group;
    const std::string source = "#version 430 core\n#define GROUP " + std::to_string(group) +
                               "\n#define OPERANDS " + std::to_string(each.inputs[0].size()) +
                               "u\n#define RESULTS " + std::to_string(each.is_float.size()) + R"(u
layout(local_size_x = GROUP) in;
layout(std430, binding = 0) readonly buffer Operands { uint operands[]; };
layout(std430, binding = 1) writeonly buffer Results { uint results[]; };
uint kept = 0u;
uint memory = 0u;
uint operand(uint index) { return operands[gl_GlobalInvocationID.x * OPERANDS + index]; }
void keep(uint word) { results[gl_GlobalInvocationID.x * RESULTS + kept++] = word; }
void remember(uint word) { memory = word; }
uint recall() { return memory; }
)" + back_end_function("uint multiply_high(") +
                               "void main() {\n" + to_glsl(each.trace(nullptr)) + "}\n";
    const gl::Program program = must(gl::make_program(gl, each.name, {{GL_COMPUTE_SHADER, source}}));

    Words operands;
    for (std::size_t sample = 0; sample < groups * group; ++sample) {
        const Words& inputs = each.inputs[sample % each.inputs.size()];
        operands.insert(operands.end(), inputs.begin(), inputs.end());
    }
    Words results(groups * group * each.is_float.size(), 0xDEADBEEF);
    const auto bind = [&](GLuint binding, const Words& words) {
        gl::Buffer buffer(gl);
        gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
        must(gl::allocate(gl, GL_SHADER_STORAGE_BUFFER, std::span(words).size_bytes(), GL_DYNAMIC_READ,
                          words.data()));
        return buffer;
    };
    const gl::Buffer in = bind(0, operands);
    const gl::Buffer out = bind(1, results);
    gl.UseProgram(program);
    gl.DispatchCompute(static_cast<GLuint>(groups), 1, 1);
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl.GetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLsizeiptr>(std::span(results).size_bytes()),
                        results.data());
    return results;
}

bool agrees(std::uint32_t got, std::uint32_t expected, bool is_float, Tolerance tolerance) {
    if (got == expected) return true;
    if (!is_float) return false;
    const double wanted = as_float(expected);
    if (std::isnan(wanted)) return true;
    if (std::isinf(wanted)) return false;
    return tolerance && std::abs(as_float(got) - wanted) <= *tolerance * std::abs(wanted);
}

std::string show(std::span<const std::uint32_t> words) {
    std::ostringstream text;
    for (const std::uint32_t word : words) text << " 0x" << std::hex << word << " (" << as_float(word) << ")";
    return text.str();
}

using TracedOperations = test::GlTest;

TEST_F(TracedOperations, GiveTheirScalarResultsOnTheGpu) {
    for (const Case& each : all_cases()) {
        const Words results = run_on_gpu(gl(), each);
        const std::size_t words = each.is_float.size();
        std::size_t wrong = 0;
        std::string first;
        for (std::size_t sample = 0; sample < each.inputs.size(); ++sample) {
            const Words& inputs = each.inputs[sample];
            const Words unflushed = each.scalar(inputs);
            const Words flushed = (FloatMode(), each.scalar(inputs));
            const auto got = std::span(results).subspan(sample * words, words);
            const auto matches = [&](const Words& expected) {
                for (std::size_t word = 0; word < words; ++word) {
                    if (!agrees(got[word], expected[word], each.is_float[word], each.tolerance)) return false;
                }
                return true;
            };
            if (!matches(flushed) && !matches(unflushed) && wrong++ == 0)
                first = show(inputs) + " gave" + show(got) + " in place of" + show(flushed);
        }
        EXPECT_EQ(wrong, 0U) << each.name << ", of " << each.inputs.size() << " samples. The first:" << first;
    }
}

TEST(TracedConstants, FoldToTheirScalarResults) {
    for (const Case& each : all_cases()) {
        for (std::size_t sample = 0; sample < each.inputs.size(); sample += 7) {
            const Words& inputs = each.inputs[sample];
            const Graph graph = each.trace(&inputs);
            const auto nodes = graph.nodes();
            if (std::ranges::count(nodes, Op::end, &Graph::Node::op) != 0)
                break;  // Control flow is not folded.
            const Words expected = each.scalar(inputs);
            std::size_t word = 0;
            for (const Graph::Node& node : nodes) {
                if (node.op == Op::constant) continue;
                ASSERT_EQ(node.op, Op::perform) << each.name;
                ASSERT_TRUE(
                    agrees(nodes[node.operands[0]].bits, expected[word], each.is_float[word], same_bits))
                    << each.name << " of" << show(inputs);
                ++word;
            }
            ASSERT_EQ(word, expected.size()) << each.name;
        }
    }
}

/// With no default, so that the compiler asks for a new operation to be listed, and then the test for its
/// case.
bool exists(Op op) {
    // clang-format off
    switch (op) {
    case Op::constant: case Op::add: case Op::subtract: case Op::multiply: case Op::divide:
    case Op::multiply_high: case Op::minimum: case Op::maximum: case Op::square_root:
    case Op::bit_and: case Op::bit_or: case Op::bit_xor: case Op::shift_left: case Op::shift_right:
    case Op::less: case Op::less_equal: case Op::equal: case Op::both: case Op::either: case Op::invert:
    case Op::select: case Op::convert: case Op::reinterpret: case Op::look_up: case Op::load: case Op::read:
    case Op::perform: case Op::declare: case Op::assign: case Op::begin_if: case Op::begin_loop:
    case Op::break_unless: case Op::end:
        return true;
    }
    // clang-format on
    return false;
}

TEST(TracedCases, CoverEveryOperation) {
    std::set<Op> covered;
    for (const Case& each : all_cases()) {
        const Graph graph = each.trace(nullptr);
        for (const Graph::Node& node : graph.nodes()) covered.insert(node.op);
    }
    for (int number = 0; number <= std::numeric_limits<std::underlying_type_t<Op>>::max(); ++number) {
        const auto op = static_cast<Op>(number);
        EXPECT_EQ(covered.contains(op), exists(op)) << "Graph::Op number " << number;
    }
}

}  // namespace
}  // namespace mote::lanes
