#include "gpu/traced_cases.hpp"

#include <limits>
#include <random>

#include "lanes/geometry.hpp"
#include "lanes/traced.hpp"

namespace mote::lanes {
namespace {

using Op = Graph::Op;

constexpr float largest = std::numeric_limits<float>::max();
constexpr float smallest = std::numeric_limits<float>::min();
constexpr float infinity = std::numeric_limits<float>::infinity();

/// The values that one operand takes.
template <class T>
struct Domain {
    std::vector<T> edges;
    std::function<T(std::mt19937&)> random;
};

/// 0 and the normal floats in [low, high]. Random ones are even in their bits, so every exponent comes up.
Domain<float> floats(float low, float high) {
    const auto holds = [=](float x) { return x >= low && x <= high && std::fpclassify(x) != FP_SUBNORMAL; };
    Domain<float> domain{{low, high}, [=](std::mt19937& random) {
                             while (true) {
                                 const float x = as_float(static_cast<std::uint32_t>(random()));
                                 if (holds(x)) return x;
                             }
                         }};
    for (const float size :
         {0.0f, smallest, 0x1p-24f, 0x1p-14f, 0.1f, 0.5f, 0x1.fffffep-1f, 1.0f, 0x1.000002p0f, 0x1.002p0f,
          1.5f, 2.5f, 3.0f, 65504.0f, 65520.0f, 0x1p23f, 0x1p24f, largest}) {
        for (const float x : {size, -size}) {
            if (holds(x)) domain.edges.push_back(x);
        }
    }
    return domain;
}

/// Spread evenly over [low, high], so that two of them are of a size and their sum must round.
Domain<float> even_floats(float low, float high) {
    return {
        {low, high}, [=](std::mt19937& random) {
            return static_cast<float>(low + (double{high} - low) * static_cast<double>(random()) * 0x1p-32);
        }};
}

template <class T>
Domain<T> integers(T low = std::numeric_limits<T>::min(), T high = std::numeric_limits<T>::max()) {
    Domain<T> domain{{low, high}, [=](std::mt19937& random) {
                         const auto span = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
                         return static_cast<T>(low + static_cast<std::int64_t>(random() % span));
                     }};
    for (const std::int64_t size : {0LL, 1LL, 2LL, 0xFFFFLL, 0x10000LL, 0x1000001LL, 0x1000003LL,
                                    0x3FFFFFFFLL, 0x40000000LL, 0x7FFFFFFFLL, 0x80000000LL, 0xC0000000LL}) {
        for (const std::int64_t x : {size, -size}) {
            if (x >= low && x <= high) domain.edges.push_back(static_cast<T>(x));
        }
    }
    return domain;
}

/// Control flow, and one word of memory, on plain numbers.
struct ScalarContext {
    void when(bool mask, auto body, auto&... /*changed*/) {
        if (mask) body();
    }
    void loop(auto condition, auto body, auto&... /*changed*/) {
        while (condition()) body();
    }
    void remember(std::uint32_t word) { memory = word; }
    std::uint32_t recall() const { return memory; }

    std::uint32_t memory = 0;
};

struct TracedContext : Tracer {
    void remember(Word word) { perform("remember", word); }
    Word recall() { return call(Op::load, "recall"); }
};

/// A word as a lane value of T.
template <class T>
auto from_word(auto word) {
    if constexpr (std::same_as<T, float>) {
        return as_float(word);
    } else if constexpr (std::same_as<T, std::int32_t>) {
        return as_int(word);
    } else {
        return word;
    }
}

template <class V>
Uint<V> to_word(V value) {
    if constexpr (std::same_as<V, Mask<Uint<V>>>) {
        return select(value, Uint<V>(1U), Uint<V>(0U));
    } else {
        return as_uint(value);
    }
}

constexpr Tolerance same_value = 0;
// A unit in the last place is at most 2^-23 of a float, and the scalar result is itself half a unit out.
constexpr Tolerance of_division = (2.5 + 0.5) * 0x1p-23;
constexpr Tolerance of_sqrt = (2 + 2.5 + 0.5) * 0x1p-23;  // That of 1 / inversesqrt.

/// Every combination of the domains' edges, and then random values.
template <class... T>
std::vector<Words> samples(const Domain<T>&... domains) {
    std::vector<Words> all(1);
    const auto combine = [&](const auto& edges) {
        std::vector<Words> longer;
        for (const Words& start : all) {
            for (const auto edge : edges) longer.emplace_back(start).push_back(as_uint(edge));
        }
        all = std::move(longer);
    };
    (combine(domains.edges), ...);
    std::mt19937 random(1);
    for (int sample = 0; sample < 4096; ++sample) all.push_back({as_uint(domains.random(random))...});
    return all;
}

class Cases : public std::vector<Case> {
public:
    /// `function` takes a value from each domain, after a context if it wants one, and returns a bundle.
    template <class Function, class... T>
    void add(std::string name, Tolerance tolerance, Function function, const Domain<T>&... domains) {
        const auto run = [function]([[maybe_unused]] auto& context, auto operand, auto keep) {
            auto result = [&]<std::uint32_t... Index>(std::integer_sequence<std::uint32_t, Index...>) {
                if constexpr (std::invocable<Function, ScalarContext&, T...>) {
                    return function(context, from_word<T>(operand(Index))...);
                } else {
                    return function(from_word<T>(operand(Index))...);
                }
            }(std::make_integer_sequence<std::uint32_t, sizeof...(T)>());
            for_each_value(keep, result);
        };
        Case made{std::move(name), tolerance, samples(domains...)};
        made.scalar = [run](const Words& operands) {
            ScalarContext context;
            Words results;
            run(
                context, [&](std::uint32_t index) { return operands[index]; },
                [&](auto value) { results.push_back(to_word(value)); });
            return results;
        };
        made.trace = [run](const Words* constants) {
            TracedContext context;
            const auto operand = [&](std::uint32_t index) {
                return constants != nullptr ? Tracer::Word((*constants)[index])
                                            : context.call(Op::look_up, "operand", Tracer::Word(index));
            };
            run(context, operand, [&](auto value) { context.perform("keep", to_word(value)); });
            return context.graph();
        };
        ScalarContext context;
        run(
            context, [&](std::uint32_t index) { return made.inputs[0][index]; },
            [&]<class V>(V /*value*/) { made.is_float.push_back(std::same_as<V, float>); });
        push_back(std::move(made));
    }
};

template <class T>
void add_comparisons(Cases& cases, const std::string& type, const Domain<T>& any) {
    cases.add(type + " <", same_bits, [](auto a, auto b) { return a < b; }, any, any);
    cases.add(type + " <=", same_bits, [](auto a, auto b) { return a <= b; }, any, any);
    cases.add(type + " >", same_bits, [](auto a, auto b) { return a > b; }, any, any);
    cases.add(type + " >=", same_bits, [](auto a, auto b) { return a >= b; }, any, any);
    cases.add(type + " ==", same_bits, [](auto a, auto b) { return a == b; }, any, any);
    cases.add(type + " !=", same_bits, [](auto a, auto b) { return a != b; }, any, any);
    // Of 0 and -0, a GPU's own instruction may take either.
    cases.add(type + " min", same_value, [](auto a, auto b) { return min(a, b); }, any, any);
    cases.add(type + " max", same_value, [](auto a, auto b) { return max(a, b); }, any, any);
    cases.add(
        type + " select", same_bits, [](auto m, auto a, auto b) { return select(m == 1U, a, b); },
        integers(0U, 1U), any, any);
}

template <class T>
void add_arithmetic(Cases& cases, const std::string& type, const Domain<T>& term, const Domain<T>& factor) {
    cases.add(type + " +", same_bits, [](auto a, auto b) { return a + b; }, term, term);
    cases.add(type + " -", same_bits, [](auto a, auto b) { return a - b; }, term, term);
    cases.add(type + " *", same_bits, [](auto a, auto b) { return a * b; }, factor, factor);
    cases.add(type + " negation", same_bits, [](auto a) { return -a; }, term);
}

template <class T>
void add_integer_operations(Cases& cases, const std::string& type) {
    const Domain<T> any = integers<T>();
    add_comparisons(cases, type, any);
    cases.add(type + " /", same_bits, [](auto a, auto b) { return a / b; }, any, integers<T>(1, 100'000));
    cases.add(type + " &", same_bits, [](auto a, auto b) { return a & b; }, any, any);
    cases.add(type + " |", same_bits, [](auto a, auto b) { return a | b; }, any, any);
    cases.add(type + " ^", same_bits, [](auto a, auto b) { return a ^ b; }, any, any);
    for (const unsigned bits : {0, 1, 13, 31}) {
        cases.add(type + " << " + std::to_string(bits), same_bits, [bits](auto a) { return a << bits; }, any);
        cases.add(type + " >> " + std::to_string(bits), same_bits, [bits](auto a) { return a >> bits; }, any);
    }
}

void add_operators(Cases& cases) {
    const auto any = floats(-infinity, infinity);
    const auto alike = even_floats(-4, 4);
    const auto word = integers<std::uint32_t>();
    add_comparisons(cases, "float", any);
    add_arithmetic(cases, "float", any, any);
    add_arithmetic(cases, "floats of a size", alike, alike);
    for (const auto& divisor : {floats(0x1p-60f, 0x1p60f), floats(-0x1p60f, -0x1p-60f)}) {
        for (const auto& dividend : {floats(0x1p-60f, 0x1p60f), Domain<float>{{0}, alike.random}})
            cases.add("float /", of_division, [](auto a, auto b) { return a / b; }, dividend, divisor);
    }
    cases.add("sqrt", of_sqrt, [](auto a) { return sqrt(a); }, floats(0, largest));
    cases.add(
        "no fused multiply-add", same_bits, [](auto a, auto b, auto c) { return a * b + c; }, alike, alike,
        alike);
    cases.add(
        "no reordering", same_bits, [](auto a, auto b) { return (a + b) - b; }, alike, even_floats(1, 1e6f));
    cases.add(
        "constants", same_bits, [](auto a) { return (a * 0x1.000002p0f + 0.1f + 1e3f) * -3.3f; }, alike);

    add_integer_operations<std::uint32_t>(cases, "uint");
    add_integer_operations<std::int32_t>(cases, "int");
    add_arithmetic(cases, "uint", word, word);
    // In C++, signed numbers must not overflow.
    add_arithmetic(cases, "int", integers(-0x3FFFFFFF, 0x3FFFFFFF), integers(-46340, 46340));
    cases.add(
        "multiply_wide, low", same_bits, [](auto a, auto b) { return multiply_wide(a, b).low; }, word, word);
    cases.add(
        "multiply_wide, high", same_bits, [](auto a, auto b) { return multiply_wide(a, b).high; }, word,
        word);

    const auto bit = integers(0U, 1U);
    cases.add("&&", same_bits, [](auto a, auto b) { return a == 1U && b == 1U; }, bit, bit);
    cases.add("||", same_bits, [](auto a, auto b) { return a == 1U || b == 1U; }, bit, bit);
    cases.add("!", same_bits, [](auto a) { return !(a == 1U); }, bit);
    cases.add(
        "mask select", same_bits, [](auto m, auto a, auto b) { return select(m == 1U, a == 1U, b == 1U); },
        bit, bit, bit);
    cases.add("mask constants", same_bits, [](auto a) { return (a == 1U && true) || false; }, bit);

    cases.add("to_float", same_bits, [](auto a) { return to_float(a); }, integers<std::int32_t>());
    cases.add("float as_int", same_bits, [](auto a) { return as_int(a) >> 1U; }, any);
    cases.add(
        "int as_float", same_bits, [](auto a) { return as_float(a) * 3.0f; },
        integers(0x00800000, 0x7E000000));
    for (const auto& whole : {floats(-0x1.fffffep30f, 0x1.fffffep30f), alike}) {
        cases.add("to_int", same_bits, [](auto a) { return to_int(a); }, whole);
        cases.add("floor_to_int", same_bits, [](auto a) { return floor_to_int(a); }, whole);
    }
}

void add_functions(Cases& cases) {
    const auto any = floats(-infinity, infinity);
    const auto alike = even_floats(-4, 4);
    cases.add("abs", same_bits, [](auto x) { return lanes::abs(x); }, any);
    cases.add("times_sign", same_bits, [](auto x, auto sign) { return times_sign(x, sign); }, any, any);
    cases.add("clamp", same_bits, [](auto x) { return clamp(x, -0.5f, 2.5f); }, any);
    cases.add(
        "mix", same_bits, [](auto a, auto b, auto t) { return mix(a, b, t); }, alike, alike,
        even_floats(0, 1));
    cases.add("polynomial", same_bits, [](auto x) { return polynomial(x, 0.3f, -1.7f, 0.9f, 0.1f); }, alike);
    for (const auto& power : {any, even_floats(-87, 88)})
        cases.add("exp", same_bits, [](auto x) { return lanes::exp(x); }, power);
    cases.add("log", same_bits, [](auto x) { return lanes::log(x); }, floats(smallest, largest));
    cases.add("square_root", same_bits, [](auto x) { return square_root(x); }, floats(0, largest));
    cases.add("cube_root", same_bits, [](auto x) { return cube_root(x); }, floats(0x1p-30f, 1));
    const auto angle = integers<std::uint32_t>();
    cases.add("sine", same_bits, [](auto a) { return sine_cosine<decltype(as_float(a))>(a).sine; }, angle);
    cases.add(
        "cosine", same_bits, [](auto a) { return sine_cosine<decltype(as_float(a))>(a).cosine; }, angle);
    cases.add("ordered_word", same_bits, [](auto x) { return ordered_word(x); }, any);
    cases.add("from_ordered_word", same_bits, [](auto x) { return from_ordered_word(ordered_word(x)); }, any);
    for (const auto& color : {floats(0, infinity), even_floats(0, 2), even_floats(0, 0x1p-13f)})
        cases.add("pack_halves", same_bits, [](auto a, auto b) { return pack_halves(a, b); }, color, color);
    cases.add(
        "vectors", same_bits,
        []<class L>(L a, L b, L c) {
            const Vec3<L> u{a, b, c}, v{c * c, a, b};
            return select(dot(u, v) < 0.0f, cross(u, v), u - v * a);
        },
        even_floats(1, 4), even_floats(-4, -1), even_floats(0.3f, 0.9f));
}

void add_control_flow(Cases& cases) {
    const auto alike = even_floats(-4, 4);
    const auto word = integers<std::uint32_t>();
    const auto rounds = integers(0U, 20U);
    cases.add(
        "when changes a bundle", same_bits,
        []<class L>(auto& context, L a, L b) {
            Vec3<L> v{a, b, 1.0f};
            context.when(a < b, [&] { v = {v.y, v.x, v.x * v.y}; }, v);
            return v;
        },
        alike, alike);
    cases.add(
        "when within when", same_bits,
        [](auto& context, auto a, auto b) {
            auto inside = a < 0.0f;
            context.when(
                a < b,
                [&] {
                    context.when(b < 1.0f, [&] { a = a * b, inside = !inside; }, a, inside);
                    a = a + 1.0f;
                },
                a, inside);
            return select(inside, a, b);
        },
        alike, alike);
    cases.add(
        "a value of a block is worked out again after it", same_bits,
        [](auto& context, auto a, auto b) {
            auto sum = a;
            context.when(a < b, [&] { sum = a * b; }, sum);
            return sum + a * b;
        },
        word, word);
    cases.add(
        "loop assigns its variables at once", same_bits,
        [](auto& context, auto count, auto a, auto b) {
            context.loop([&] { return count > 0U; },
                         [&] {
                             const auto sum = a + b;
                             a = b, b = sum, count = count - 1U;
                         },
                         count, a, b);
            return a ^ (b << 1U);
        },
        rounds, word, word);
    cases.add(
        "loop and when within loop", same_bits,
        []<class U>(auto& context, U count, auto x) {
            U outer = 0U;
            context.loop([&] { return outer < count; },
                         [&] {
                             U inner = 0U;
                             context.loop([&] { return inner < outer; },
                                          [&] { x = x * 0.9f + 0.1f, inner = inner + 3U; }, x, inner);
                             context.when((outer & 1U) == 0U, [&] { x = 0.5f - x; }, x);
                             outer = outer + 1U;
                         },
                         outer, x);
            return x;
        },
        rounds, alike);
    cases.add(
        "a load sees the last store", same_bits,
        [](auto& context, auto a, auto b) {
            context.remember(a);
            const auto before = context.recall();
            context.when(a < b, [&] { context.remember(b); });
            return before * 3U + context.recall();
        },
        word, word);
}

}  // namespace

const std::vector<Case>& all_cases() {
    static const Cases all = [] {
        Cases cases;
        add_operators(cases);
        add_functions(cases);
        add_control_flow(cases);
        return cases;
    }();
    return all;
}

}  // namespace mote::lanes
