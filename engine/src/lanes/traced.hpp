#pragma once

// The lane vocabulary of lanes.hpp on values that compute nothing, and instead record each operation.

#include <functional>
#include <memory>

#include "lanes/bundle.hpp"
#include "lanes/graph.hpp"

namespace mote::lanes {

/// An `if` or a loop of a kernel that is being traced on this thread.
struct TracedBlock {
    /// The innermost that is open, or null. Variables note it as they are made; constants know no graph.
    static inline thread_local TracedBlock* open = nullptr;

    bool changes_unlisted = false;  ///< Its body assigned to an outer variable that it does not list.
};

/// A node of a graph, or a constant, which belongs to none. T is a word or bool.
template <class T>
class Traced {
public:
    template <class Other>
    using With = Traced<Other>;
    using Op = Graph::Op;

    static constexpr Graph::Type type = std::same_as<T, bool>           ? Graph::Type::boolean
                                        : std::same_as<T, float>        ? Graph::Type::real
                                        : std::same_as<T, std::int32_t> ? Graph::Type::integer
                                                                        : Graph::Type::word;

    Traced() = default;
    Traced(std::same_as<T> auto value) : constant_(value) {}
    Traced(Graph& graph, Graph::Id id) : graph_(&graph), id_(id) {}

    Traced(const Traced& other) : graph_(other.graph_), id_(other.id_), constant_(other.constant_) {}

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies plain values.
    Traced& operator=(const Traced& other) {
        if (TracedBlock::open != nullptr && block_ != TracedBlock::open)
            TracedBlock::open->changes_unlisted = true;
        graph_ = other.graph_;
        id_ = other.id_;
        constant_ = other.constant_;
        return *this;
    }

    Graph::Id id_in(Graph& graph) const {
        using Bits = std::conditional_t<Word<T>, std::uint32_t, bool>;
        return graph_ != nullptr ? id_ : graph.add({Op::constant, type, {}, std::bit_cast<Bits>(constant_)});
    }

    friend Traced operator+(Traced a, Traced b) { return apply(Op::add, std::plus<T>(), a, b); }
    friend Traced operator-(Traced a, Traced b) { return apply(Op::subtract, std::minus<T>(), a, b); }
    friend Traced operator*(Traced a, Traced b) { return apply(Op::multiply, std::multiplies<T>(), a, b); }
    friend Traced operator/(Traced a, Traced b) { return apply(Op::divide, std::divides<T>(), a, b); }
    friend Traced operator&(Traced a, Traced b) { return apply(Op::bit_and, std::bit_and<T>(), a, b); }
    friend Traced operator|(Traced a, Traced b) { return apply(Op::bit_or, std::bit_or<T>(), a, b); }
    friend Traced operator^(Traced a, Traced b) { return apply(Op::bit_xor, std::bit_xor<T>(), a, b); }

    friend Traced operator<<(Traced a, unsigned bits) {
        return apply(Op::shift_left, [](T x, unsigned n) { return x << n; }, a, With<unsigned>(bits));
    }

    friend Traced operator>>(Traced a, unsigned bits) {
        return apply(Op::shift_right, [](T x, unsigned n) { return x >> n; }, a, With<unsigned>(bits));
    }

    friend Traced operator-(Traced a) {
        if constexpr (std::same_as<T, float>) return as_float(as_uint(a) ^ 0x80000000U);
        return T{0} - a;
    }

    friend With<bool> operator<(Traced a, Traced b) { return apply(Op::less, std::less<T>(), a, b); }
    friend With<bool> operator<=(Traced a, Traced b) {
        return apply(Op::less_equal, std::less_equal<T>(), a, b);
    }
    friend With<bool> operator==(Traced a, Traced b) { return apply(Op::equal, std::equal_to<T>(), a, b); }
    friend With<bool> operator!=(Traced a, Traced b) { return !(a == b); }
    friend With<bool> operator>(Traced a, Traced b) { return b < a; }
    friend With<bool> operator>=(Traced a, Traced b) { return b <= a; }

    friend Traced operator&&(Traced a, Traced b) { return apply(Op::both, std::logical_and<T>(), a, b); }
    friend Traced operator||(Traced a, Traced b) { return apply(Op::either, std::logical_or<T>(), a, b); }
    friend Traced operator!(Traced a) { return apply(Op::invert, std::logical_not<T>(), a); }

    friend Traced select(With<bool> mask, Traced yes, Traced no) {
        return apply(Op::select, [](bool m, T a, T b) { return lanes::select(m, a, b); }, mask, yes, no);
    }

    friend Traced min(Traced a, Traced b) {
        return apply(Op::minimum, [](T x, T y) { return lanes::min(x, y); }, a, b);
    }
    friend Traced max(Traced a, Traced b) {
        return apply(Op::maximum, [](T x, T y) { return lanes::max(x, y); }, a, b);
    }
    friend Traced sqrt(Traced a) {
        return apply(Op::square_root, [](T x) { return lanes::sqrt(x); }, a);
    }

    friend With<float> as_float(Traced a) { return a.template as<float>(); }
    friend With<std::int32_t> as_int(Traced a) { return a.template as<std::int32_t>(); }
    friend With<std::uint32_t> as_uint(Traced a) { return a.template as<std::uint32_t>(); }
    friend With<float> to_float(Traced a) {
        return apply(Op::convert, [](T x) { return lanes::to_float(x); }, a);
    }
    friend With<std::int32_t> to_int(Traced a) {
        return apply(Op::convert, [](T x) { return lanes::to_int(x); }, a);
    }

    friend Wide<Traced> multiply_wide(Traced a, Traced b) {
        return {a * b,
                apply(Op::multiply_high, [](T x, T y) { return lanes::multiply_wide(x, y).high; }, a, b)};
    }

private:
    template <class>
    friend class Traced;
    friend class Tracer;

    /// Records `op`; or, when every operand is a constant, works it out with `fold`.
    template <class Fold, class... Operands>
    static auto apply(Op op, Fold fold, Traced<Operands>... operands) {
        using Result = Traced<std::invoke_result_t<Fold, Operands...>>;
        Graph* graph = nullptr;
        ((graph = operands.graph_ != nullptr ? operands.graph_ : graph), ...);
        if (graph == nullptr) return Result(fold(operands.constant_...));
        return Result(*graph, graph->add({op, Result::type, {operands.id_in(*graph)...}}));
    }

    template <class Other>
    With<Other> as() const {
        if constexpr (std::same_as<Other, T>) {
            return *this;
        } else {
            return apply(Op::reinterpret, [](T x) { return std::bit_cast<Other>(x); }, *this);
        }
    }

    Graph* graph_ = nullptr;
    Graph::Id id_ = 0;
    T constant_{};
    const TracedBlock* block_ = TracedBlock::open;  ///< The one that may assign to this variable.
};

/// Records calls and control flow.
class Tracer {
public:
    using Word = Traced<std::uint32_t>;
    using Op = Graph::Op;

    const Graph& graph() const { return graph_; }

    /// `op` is look_up or load.
    template <class... Bundles>
    Word call(Op op, std::string_view function, Bundles... arguments) {
        return {graph_, graph_.add({op, Word::type, ids(arguments...), 0, function})};
    }

    template <class... Bundles>
    void perform(std::string_view function, Bundles... arguments) {
        graph_.add({Op::perform, Graph::Type::none, ids(arguments...), 0, function});
    }

    /// Runs `body` if `mask` holds. `changed` are the bundles that it assigns to.
    template <class Body, class... Changed>
    void when(Traced<bool> mask, Body body, Changed&... changed) {
        const std::vector<Graph::Id> variables = declare(changed...);
        statement(Op::begin_if, ids(mask));
        in_block(body, changed...);
        close(variables, changed...);
    }

    template <class Condition, class Body, class... Changed>
    void loop(Condition condition, Body body, Changed&... changed) {
        const std::vector<Graph::Id> variables = declare(changed...);
        statement(Op::begin_loop, {});
        read(variables, changed...);
        statement(Op::break_unless, {condition().id_in(graph_)});
        in_block(body, changed...);
        close(variables, changed...);
    }

private:
    /// Lets `body` assign to its own variables and to `changed`. Any other makes the shader fail to compile.
    template <class Body, class... Changed>
    void in_block(Body& body, Changed&... changed) {
        TracedBlock block;
        std::vector<const TracedBlock*> owners;
        (for_each_value([&](auto& value) { owners.push_back(std::exchange(value.block_, &block)); }, changed),
         ...);
        {
            const auto reopen = [](TracedBlock** outer) { TracedBlock::open = *outer; };
            TracedBlock* outer = std::exchange(TracedBlock::open, &block);
            const std::unique_ptr<TracedBlock*, decltype(reopen)> guard(&outer, reopen);
            body();
        }
        [[maybe_unused]] auto owner = owners.begin();
        (for_each_value([&](auto& value) { value.block_ = *owner++; }, changed), ...);
        if (block.changes_unlisted)
            perform("error_a_body_changes_a_variable_that_when_or_loop_does_not_list");
    }

    void statement(Op op, std::vector<Graph::Id> operands) {
        graph_.add({op, Graph::Type::none, std::move(operands)});
    }

    template <class... Bundles>
    std::vector<Graph::Id> ids(Bundles&... bundles) {
        std::vector<Graph::Id> all;
        (for_each_value([&](const auto& value) { all.push_back(value.id_in(graph_)); }, bundles), ...);
        return all;
    }

    template <class... Bundles>
    std::vector<Graph::Id> declare(Bundles&... bundles) {
        std::vector<Graph::Id> variables = ids(bundles...);
        for (Graph::Id& id : variables) id = graph_.add({Op::declare, graph_.nodes()[id].type, {id}});
        return variables;
    }

    template <class... Bundles>
    void read(const std::vector<Graph::Id>& variables, Bundles&... bundles) {
        [[maybe_unused]] auto variable = variables.begin();
        (for_each_value(
             [&](auto& value) { value = {graph_, graph_.add({Op::read, value.type, {*variable++}})}; },
             bundles),
         ...);
    }

    template <class... Bundles>
    void close(const std::vector<Graph::Id>& variables, Bundles&... bundles) {
        auto variable = variables.begin();
        for (const Graph::Id value : ids(bundles...)) statement(Op::assign, {*variable++, value});
        statement(Op::end, {});
        read(variables, bundles...);
    }

    Graph graph_;
};

}  // namespace mote::lanes
