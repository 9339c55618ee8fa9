#include "lanes/graph.hpp"

namespace mote::lanes {
namespace {

using Op = Graph::Op;
using Type = Graph::Type;

std::string type_name(Type type) {
    constexpr std::array names{"void", "bool", "float", "int", "uint"};
    return names[static_cast<std::size_t>(type)];
}

std::string reinterpret(Type from, Type to, const std::string& value) {
    if (from == to) return value;
    if (from == Type::real) return (to == Type::word ? "floatBitsToUint(" : "floatBitsToInt(") + value + ")";
    return type_name(to == Type::real ? from : to) + (to == Type::real ? "BitsToFloat(" : "(") + value + ")";
}

/// With a $ for each operand.
std::string_view pattern(Op op) {
    switch (op) {
    case Op::add: return "$ + $";
    case Op::subtract: return "$ - $";
    case Op::multiply: return "$ * $";
    case Op::divide: return "$ / $";
    case Op::multiply_high: return "multiply_high($, $)";
    case Op::minimum: return "min($, $)";
    case Op::maximum: return "max($, $)";
    case Op::square_root: return "sqrt($)";
    case Op::bit_and: return "$ & $";
    case Op::bit_or: return "$ | $";
    case Op::bit_xor: return "$ ^ $";
    case Op::shift_left: return "$ << $";
    case Op::shift_right: return "$ >> $";
    case Op::less: return "$ < $";
    case Op::less_equal: return "$ <= $";
    case Op::equal: return "$ == $";
    case Op::both: return "$ && $";
    case Op::either: return "$ || $";
    case Op::invert: return "!$";
    case Op::select: return "$ ? $ : $";
    case Op::assign: return "$ = $;";
    case Op::begin_if: return "if ($) {";
    case Op::begin_loop: return "while (true) {";
    case Op::break_unless: return "if (!$) break;";
    case Op::end: return "}";
    default: return "$";
    }
}

class Printer {
public:
    Printer(std::span<const Graph::Node> nodes, Floats floats) : nodes_(nodes), floats_(floats) {}

    std::string line(Graph::Id id) const {
        const Graph::Node& node = nodes_[id];
        if (node.type == Type::none) return expression(node) + (node.op == Op::perform ? ";" : "");
        const bool precise = node.type == Type::real && floats_ == Floats::precise;
        return (precise ? "precise " : "") + type_name(node.type) + " " + name(id) + " = " +
               expression(node) + ";";
    }

private:
    /// A constant is written as its bits, so that no driver's parser can round it.
    std::string name(Graph::Id id) const {
        const Graph::Node& node = nodes_[id];
        if (node.op != Op::constant) return std::string("v").append(std::to_string(id));
        if (node.type == Type::boolean) return node.bits != 0 ? "true" : "false";
        return reinterpret(Type::word, node.type, std::to_string(node.bits) + "u");
    }

    std::string expression(const Graph::Node& node) const {
        std::string text;
        if (!node.function.empty()) {
            for (const Graph::Id operand : node.operands) text += (text.empty() ? "" : ", ") + name(operand);
            return std::string(node.function) + "(" + text + ")";
        }
        auto operand = node.operands.begin();
        for (const char letter : pattern(node.op))
            text += letter == '$' ? name(*operand++) : std::string(1, letter);
        if (node.op == Op::convert) return type_name(node.type) + "(" + text + ")";
        return node.op == Op::reinterpret ? reinterpret(nodes_[node.operands[0]].type, node.type, text)
                                          : text;
    }

    std::span<const Graph::Node> nodes_;
    Floats floats_;
};

}  // namespace

std::string to_glsl(const Graph& graph, Floats floats) {
    const std::span<const Graph::Node> nodes = graph.nodes();
    const std::vector<bool> needed = graph.needed();
    const Printer printer(nodes, floats);
    std::string text;
    std::size_t depth = 1;
    for (Graph::Id id = 0; id < nodes.size(); ++id) {
        const Op op = nodes[id].op;
        if (!needed[id] || op == Op::constant) continue;
        if (op == Op::end) --depth;
        text.append(4 * depth, ' ').append(printer.line(id)).push_back('\n');
        if (op == Op::begin_if || op == Op::begin_loop) ++depth;
    }
    return text;
}

}  // namespace mote::lanes
