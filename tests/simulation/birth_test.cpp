#include <cmath>
#include <numbers>
#include <numeric>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "simulation/fixture.hpp"

namespace mote::test {
namespace {

using Predicate = std::function<bool(const Particle&)>;

/// Of a share among 100,000: four standard errors at the worst.
constexpr double sampling_error = 0.0064;

Effect burst(const std::string& keys, int count = 100'000) {
    return effect("bursts = [{ count = " + std::to_string(count) + " }]\n" + keys);
}

float from_axis(glm::vec3 p) {
    return std::hypot(p.x, p.z);
}

TEST_P(Simulation, ShapesDoNotCrowdTheirCentre) {
    const Predicate inner = [](const Particle& p) { return glm::length(p.position) < 1; };
    EXPECT_NEAR(share(after(0, burst("shape = { type = 'sphere', radius = 2 }", 1'000'000)), inner), 0.125,
                0.0014);
    EXPECT_NEAR(share(after(0, burst("shape = { type = 'disc', radius = 2 }", 1'000'000)), inner), 0.25,
                0.0018);
}

TEST_P(Simulation, EveryShapeIsCoveredEvenly) {
    using Where = bool (*)(glm::vec3);
    constexpr double pi = std::numbers::pi;
    constexpr float slack = 1e-5f;
    const struct {
        const char* shape;
        Where all;
        Where part;
        double share;
    } cases[] = {
        {"type = 'line', length = 4, axis = [1, 0, 0], position = [2, 0, 0]",
         [](glm::vec3 p) { return p.x >= 0 && p.x <= 4 && std::hypot(p.y, p.z) < slack; },
         [](glm::vec3 p) { return p.x < 1; }, 0.25},
        {"type = 'box', size = [2, 4, 6]",
         [](glm::vec3 p) { return std::abs(p.x) <= 1 && std::abs(p.y) <= 2 && std::abs(p.z) <= 3; },
         [](glm::vec3 p) { return p.x > 0 && p.y > 1 && p.z < 0; }, 1.0 / 16},
        {"type = 'box', size = [2, 4, 6], surface = true",
         [](glm::vec3 p) { return std::max({std::abs(p.x), std::abs(p.y) / 2, std::abs(p.z) / 3}) == 1; },
         [](glm::vec3 p) { return p.x == 1; }, 24.0 / 88},
        {"type = 'sphere', surface = true", [](glm::vec3 p) { return std::abs(glm::length(p) - 1) < slack; },
         [](glm::vec3 p) { return p.x > 0.5f; }, 0.25},
        {"type = 'hemisphere', axis = [0, -1, 0]",
         [](glm::vec3 p) { return p.y <= 0 && glm::length(p) < 1 + slack; },
         [](glm::vec3 p) { return p.y < -0.5f; }, 5.0 / 16},
        {"type = 'disc', surface = true",
         [](glm::vec3 p) { return p.y == 0 && std::abs(from_axis(p) - 1) < slack; },
         [](glm::vec3 p) { return p.z > 0.5f; }, 1.0 / 3},
        // By Pappus's theorems, the outer half of a torus is the larger.
        {"type = 'ring', radius = 2, thickness = 2",
         [](glm::vec3 p) { return std::hypot(from_axis(p) - 2, p.y) < 1 + slack; },
         [](glm::vec3 p) { return from_axis(p) > 2; }, 0.5 + 1 / (3 * pi)},
        {"type = 'ring', radius = 2, thickness = 2, surface = true",
         [](glm::vec3 p) { return std::abs(std::hypot(from_axis(p) - 2, p.y) - 1) < slack; },
         [](glm::vec3 p) { return from_axis(p) > 2; }, 0.5 + 1 / (2 * pi)},
        {"type = 'cone', length = 2",
         [](glm::vec3 p) { return from_axis(p) < p.y / 2 + slack && p.y < 2 + slack; },
         [](glm::vec3 p) { return p.y < 1 || from_axis(p) < p.y / 4; }, 1.0 / 8 + 7.0 / 32},
        {"type = 'cone', length = 2, surface = true",
         [](glm::vec3 p) { return std::abs(from_axis(p) - p.y / 2) < slack; },
         [](glm::vec3 p) { return p.y < 1; }, 0.25},
    };
    for (const auto& each : cases) {
        SCOPED_TRACE(each.shape);
        const auto particles = after(0, burst(std::string("shape = { ") + each.shape + " }"));
        EXPECT_EQ(share(particles, [&](const Particle& p) { return each.all(p.position); }), 1);
        EXPECT_NEAR(share(particles, [&](const Particle& p) { return each.part(p.position); }), each.share,
                    sampling_error);
    }
}

TEST_P(Simulation, AMeshIsCoveredByAreaAndAimsAlongItsNormals) {
    // A triangle of area 1/2 that faces +Z, and one of area 2 that faces +Y.
    const Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 5, 0}, {0, 5, 2}, {2, 5, 0}}};
    Emitter emitter{.bursts = {{.count = 100'000}}, .direction = {.outward = true}};
    emitter.shape = {.type = Shape::Type::mesh, .mesh = {.data = std::make_shared<Mesh>(mesh)}};
    const auto particles = after(0, must(make_effect({{emitter}})));
    EXPECT_NEAR(share(particles, [](const Particle& p) { return p.position.y < 2; }), 0.2, sampling_error);
    EXPECT_NEAR(share(particles,
                      [](const Particle& p) { return p.position.y > 2 && p.position.x + p.position.z < 1; }),
                0.2, sampling_error);
    for (const Particle& p : particles) {
        const bool small = p.position.y < 2;
        ASSERT_LE(p.position.x + (small ? p.position.y : p.position.z), small ? 1 : 2);
        ASSERT_THAT(p.velocity, near(small ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0), 1e-6f));
    }
}

TEST_P(Simulation, OutwardIsAwayFromTheShape) {
    for (const Particle& p : after(
             0, burst("shape = { type = 'sphere', surface = true }\ndirection = { outward = true }", 1000))) {
        ASSERT_THAT(p.velocity, near(p.position, 1e-5f));
    }
}

struct ExactDistribution {
    std::string keys;
    double (*within)(double t);  ///< P(|s| <= t)
};

const ExactDistribution distributions[] = {
    {"distribution = 'uniform'", [](double t) { return t; }},
    {"distribution = 'pinch'", [](double t) { return std::sqrt(t); }},
    {"distribution = 'bowl'", [](double t) { return 1 - std::sqrt(1 - t); }},
    {"distribution = 'cubic'", [](double t) { return std::cbrt(t); }},
    {"distribution = 'gaussian'",
     [](double t) { return std::erf(3 * t / std::sqrt(2)) / std::erf(3 / std::sqrt(2)); }},
    {"distribution = 'curve', density = [[0, 1], [0.5, 0], [1, 1]]", [](double t) { return t * t; }},
};

TEST_P(Simulation, EveryAttributeTakesEveryDistribution) {
    for (const auto& distribution : distributions) {
        SCOPED_TRACE(distribution.keys);
        std::string keys = "color = { range = [[1, 0, 0, 1], [3, 0, 0, 1]], " + distribution.keys + " }\n";
        for (const char* name : {"lifetime", "speed", "size", "rotation"}) {
            keys.append(name).append(" = { range = [1, 3], ").append(distribution.keys).append(" }\n");
        }
        const auto particles = after(0, burst(keys));
        for (const double t : {0.1, 0.4, 0.8, 1.0}) {
            for (std::size_t attribute = 0; attribute < 5; ++attribute) {
                const Predicate within = [&](const Particle& p) {
                    return std::abs(std::array{p.lifetime, p.velocity.y, p.size, p.rotation,
                                               p.color.r}[attribute] -
                                    2) <= t;
                };
                EXPECT_NEAR(share(particles, within), distribution.within(t), t == 1 ? 0 : sampling_error)
                    << attribute;
            }
        }
    }
}

TEST_P(Simulation, ADirectionsDistributionSharesOutTheConesSolidAngle) {
    for (const auto& distribution : std::span(distributions).first(5)) {
        SCOPED_TRACE(distribution.keys);
        const auto particles =
            after(0, burst("direction = { axis = [0, 0, -2], spread = 60, " + distribution.keys + " }"));
        EXPECT_NEAR(share(particles, [](const Particle& p) { return p.velocity.x > 0 && p.velocity.y > 0; }),
                    0.25, sampling_error);
        for (const double t : {0.2, 0.7, 1.0}) {
            const Predicate within = [&](const Particle& p) { return 1 + p.velocity.z <= t * 0.5 + 1e-6; };
            EXPECT_NEAR(share(particles, within), distribution.within(t), sampling_error);
        }
    }
    const auto drawn =
        after(0, burst("direction = { spread = 180, distribution = 'curve', density = [[0, 0], [1, 1]] }"));
    EXPECT_NEAR(share(drawn, [](const Particle& p) { return p.velocity.y > 0; }), 0.25, sampling_error);
}

TEST_P(Simulation, APaletteIsDrawnByItsWeights) {
    const auto particles = after(
        0,
        burst(
            "color = { palette = ['#ff0000', '#00ff00', '#0000ff'], weights = [3, 0, 1] }\nbrightness = 2"));
    EXPECT_NEAR(share(particles, [](const Particle& p) { return p.color == Color(2, 0, 0, 1); }), 0.75,
                sampling_error);
    EXPECT_EQ(share(particles, [](const Particle& p) { return p.color.g > 0; }), 0);
}

TEST_P(Simulation, AttributesAreNotCorrelated) {
    const auto particles = after(0, burst(R"(
        shape = { type = "box" }
        direction = { spread = 180 }
        lifetime = [1, 2]
        speed = [1, 2]
        size = [1, 2]
        rotation = [1, 2]
        color = { range = ["#000000", "#ffffff"] })"));
    constexpr std::size_t count = 11;
    std::vector<std::vector<double>> columns(count);
    for (const Particle& p : particles) {
        const float speed = glm::length(p.velocity);
        const std::array<float, count> values{p.lifetime,
                                              speed,
                                              p.size,
                                              p.rotation,
                                              p.color.r,
                                              p.position.x,
                                              p.position.y,
                                              p.position.z,
                                              p.velocity.y / speed,
                                              std::atan2(p.velocity.z, p.velocity.x),
                                              static_cast<float>(p.id)};
        for (std::size_t index = 0; index < count; ++index) columns[index].push_back(values[index]);
    }
    const auto mean_product = [&](std::size_t a, std::size_t b) {
        return std::inner_product(columns[a].begin(), columns[a].end(), columns[b].begin(), 0.0) / 1e5;
    };
    for (std::vector<double>& column : columns) {
        const double mean = std::accumulate(column.begin(), column.end(), 0.0) / 1e5;
        for (double& value : column) value -= mean;
    }
    for (std::size_t a = 0; a < count; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            EXPECT_LT(std::abs(mean_product(a, b)) / std::sqrt(mean_product(a, a) * mean_product(b, b)),
                      0.015)
                << a << " " << b;
        }
    }
}

TEST_P(Simulation, InstancesWithNoSeedDifferAndARerunRepeatsBoth) {
    const auto run = [](Seed seed) {
        World fresh = world({.seed = seed});
        const Effect spray = burst("speed = [1, 2]", 20);
        const std::array instances{fresh.play(spray), fresh.play(spray),
                                   fresh.play(spray, {.seed = Seed("run-7:torch:3")})};
        must(fresh.step(0.1));
        std::array<std::uint64_t, 3> hashes{};
        std::ranges::transform(instances, hashes.begin(),
                               [&](Instance each) { return hash(must(fresh.particles(each))); });
        return hashes;
    };
    const auto first = run(0);
    EXPECT_NE(first[0], first[1]);
    EXPECT_EQ(first, run(0));
    EXPECT_NE(first[0], run(1)[0]);
    EXPECT_EQ(first[2], run(1)[2]);
}

TEST_P(Simulation, OneEditDoesNotReshuffleTheRest) {
    const std::string spray =
        "name = 'spray'\nrate = 100\nspeed = [1, 2]\ndirection = { spread = 90 }\nshape = { type = 'sphere' "
        "}\n";
    const auto before = after(0.5, effect(spray));
    const auto edited = of_emitter(
        after(0.5, effect("rate = 7\n[[emitter]]\n" + spray + "color = { range = ['#ff0000', '#0000ff'] }")),
        1);
    EXPECT_TRUE(std::ranges::equal(before, edited, {}, &Particle::position, &Particle::position));
}

TEST_P(Simulation, ShapesAndDirectionsFollowTheInstanceAndGravityDoesNot) {
    const glm::mat4 model = glm::scale(
        glm::rotate(glm::translate(glm::mat4(1), {10, 0, 0}), glm::radians(90.0f), {0, 0, 1}), glm::vec3(2));
    for (const std::string space : {"world", "local"}) {
        const Effect one = burst(
            "shape = { position = [1, 0, 0] }\nspeed = 3\ngravity = [0, -10, 0]\nspace = '" + space + "'", 1);
        const Particle particle = after(0.5, one, {.transform = model}).at(0);
        EXPECT_THAT(particle.position, near({10 - 3, 2 - 2.5, 0}, 1e-5f)) << space;
        EXPECT_THAT(particle.velocity, near({-6, -10, 0}, 1e-5f)) << space;
        EXPECT_FLOAT_EQ(particle.size, 0.2f) << space;
    }
}

TEST_P(Simulation, BirthsFollowATurningInstance) {
    World turning = world();
    const Instance instance = turning.play(effect("rate = 20"));
    must(turning.set_transform(instance, {{}, -glm::angleAxis(glm::radians(90.0f), glm::vec3(0, 0, 1))}));
    must(turning.step(0.1));
    const auto particles = must(turning.particles(instance));
    EXPECT_THAT(particles.at(0).velocity, near({0, 1, 0}, 1e-5f));
    EXPECT_THAT(particles.at(1).velocity, near({-std::sqrt(0.5), std::sqrt(0.5), 0}, 1e-5f));
}

TEST_P(Simulation, CurvesAreLinearBetweenTheirPointsAndLevelBeyond) {
    const auto particles = after(0.85, effect(R"(
        rate = 5
        size = 2
        spin = 100
        size_over_life = [[0.1, 1], [0.5, 3], [0.5, 5], [0.7, 4]]
        color_over_life = [[0, "#000000"], [1, "#ffffff00"]])"));
    const std::array sizes{4.0f, 4.25f, 2.75f, 1.75f, 1.0f};
    ASSERT_EQ(particles.size(), sizes.size());
    for (const Particle& p : particles) {
        EXPECT_NEAR(p.size, 2 * sizes[p.id], 1e-5);
        EXPECT_NEAR(p.color.g, p.age, 1e-6);
        EXPECT_NEAR(p.color.a, 1 - p.age, 1e-6);
        EXPECT_NEAR(p.rotation, 100 * p.age, 1e-4);
    }
}

// Short curves are looked up in a register and long ones in memory.
TEST_P(Simulation, ACurveOfAnyLengthIsFollowedAndNeverPassesZero) {
    std::mt19937 random(1);
    for (const std::uint32_t points : {1U, 2U, 3U, 8U, 9U, 16U, 17U, 18U, limits::curve_points}) {
        EffectSpec spec = burst("size = 1\nspeed = [0, 3]", 3000).spec();
        Curve& curve = spec.emitters[0].size_by_speed;
        for (std::uint32_t point = 0; point < points; ++point) {
            const float at = static_cast<float>(point + points % 2) * 2 / static_cast<float>(points);
            curve.push_back({at, point % 2 == 1 ? 0 : static_cast<float>(random() % 1000) / 999});
        }
        for (const Particle& p : after(0, must(make_effect(spec)))) {
            const auto next = std::ranges::upper_bound(curve, p.velocity.y, {}, &CurvePoint::at);
            const CurvePoint from = next == curve.begin() ? *next : next[-1];
            const CurvePoint to = next == curve.end() ? from : *next;
            const double share = to.at == from.at ? 0 : (p.velocity.y - from.at) / (to.at - from.at);
            ASSERT_NEAR(p.size, from.value + (to.value - from.value) * share, 1e-5) << points;
            ASSERT_GE(p.size, 0);
        }
    }
}

TEST_P(Simulation, SizeAndColourFollowTheSpeed) {
    const Effect spray = burst(
        "speed = [0, 4]\nsize = 1\nsize_by_speed = [[0, 0], [4, 2]]\ncolor_by_speed = [[0, '#000000'], [4, "
        "'#ffffff']]",
        50);
    for (const Particle& p : after(0, spray)) {
        EXPECT_NEAR(p.size, p.velocity.y / 2, 1e-6);
        EXPECT_NEAR(p.color.r, p.velocity.y / 4, 1e-6);
    }
}

}  // namespace
}  // namespace mote::test
