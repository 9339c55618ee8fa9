#include <set>

#include <rapidcheck.h>

#include "gpu/shaders.hpp"
#include "lanes/traced.hpp"
#include "plan/make_plan.hpp"
#include "simulation/fixture.hpp"
#include "support/generated_effects.hpp"
#include "support/glsl_files.hpp"

namespace mote::test {
namespace {

using gpu::Kernel;

TEST(GeneratedShaders, AreValidGlslForTheGalleryAndForGeneratedEffects) {
    std::vector<Effect> effects;
    for (const auto& file : std::filesystem::directory_iterator(MOTE_SOURCE_DIR "/demos/effects")) {
        if (file.path().extension() == ".toml") effects.push_back(must(load_effect(file)));
    }
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        effects.push_back(must(make_effect(any_effect()(rc::Random(seed), rc::kNominalSize).value())));
    }

    std::set<std::string> sources;
    for (int utility = 0; utility < static_cast<int>(gpu::Utility::count); ++utility) {
        sources.insert(source_of(static_cast<gpu::Utility>(utility)));
    }
    for (const Effect& effect : effects) {
        for (const kernels::EmitterPlan& plan : plan::make_plan(effect.spec()).emitters) {
            for (int index = 0; index < static_cast<int>(Kernel::count); ++index) {
                const auto kernel = static_cast<Kernel>(index);
                if (gpu::uses(plan, kernel)) sources.insert(source_of(kernel, plan));
            }
        }
    }
    GlslFiles files;
    for (const std::string& source : sources) files.add("comp", source);
    EXPECT_TRUE(files.are_valid());
}

TEST(GeneratedShaders, HoldNoTextOfTheEffect) {
    const auto birth = [](const std::string& name) {
        const Effect named = effect("name = '" + name + "'\nrate = 1");
        return source_of(Kernel::birth, plan::make_plan(named.spec()).emitters[0]);
    };
    EXPECT_EQ(birth("*/ } void main() {"), birth("spray"));
}

TEST(Tracer, FoldsConstantsSharesRepeatsAndDropsWhatIsUnused) {
    using lanes::Traced;
    lanes::Tracer tracer;
    Traced<float> x = as_float(tracer.call(lanes::Graph::Op::look_up, "given"));
    [[maybe_unused]] const Traced<float> unused = sqrt(x);
    tracer.when(x < Traced<float>(0.5f) + 0.5f, [&] { x = x * x + x * x; }, x);
    tracer.perform("keep", x);
    EXPECT_EQ(to_glsl(tracer.graph()), R"(    uint v0 = given();
    precise float v1 = uintBitsToFloat(v0);
    bool v4 = v1 < uintBitsToFloat(1065353216u);
    precise float v5 = v1;
    if (v4) {
        precise float v7 = v1 * v1;
        precise float v8 = v7 + v7;
        v5 = v8;
    }
    precise float v11 = v5;
    keep(v11);
)");
}

TEST(Tracer, FindsAChangedVariableThatIsNotListed) {
    using Word = lanes::Tracer::Word;
    const auto complains = [](auto kernel) {
        lanes::Tracer tracer;
        Word x = tracer.call(lanes::Graph::Op::look_up, "given");
        Word y = 0U;
        kernel(tracer, x, y);
        return to_glsl(tracer.graph()).find("does_not_list") != std::string::npos;
    };
    EXPECT_FALSE(complains([](auto& t, Word& x, Word& y) { t.when(x < 1U, [&] { y = 1U; }, y); }));
    EXPECT_TRUE(complains([](auto& t, Word& x, Word& y) { t.when(x < 1U, [&] { y = 1U; }); }));
    EXPECT_TRUE(complains(
        [](auto& t, Word& x, Word& y) { t.loop([&] { return x < 9U; }, [&] { x = y = x + 1U; }, x); }));
    EXPECT_TRUE(complains(
        [](auto& t, Word& x, Word& y) { t.when(x < 2U, [&] { t.when(x < 1U, [&] { y = x; }, y); }); }));
}

}  // namespace
}  // namespace mote::test
