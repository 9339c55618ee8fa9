#pragma once

#include <functional>
#include <ostream>
#include <random>

#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include <mote/mote.hpp>

#include "support/must.hpp"

namespace mote {

void PrintTo(const Particle& particle, std::ostream* stream);

}  // namespace mote

namespace mote::test {

/// `keys` are those of a first emitter, and may go on to other tables.
Effect effect(const std::string& keys);

enum class Device { cpu, gpu };

/// GPU worlds share one debug context.
World make_world(Device device, WorldOptions options = {});

/// Steps at a frame rate, or for 0 Hz with a jittered dt from 1 to 50 ms.
class Pace {
public:
    Pace(double hertz) : hertz_(hertz) {}

    /// Lands exactly on `seconds`. `before_step` is given the time at which that step will end.
    void run(World& world, double seconds, const std::function<void(double)>& before_step = {});

private:
    double hertz_;
    std::mt19937 jitter_;
};

/// A test that runs on each back end, and fails if OpenGL reports an error.
class Simulation : public testing::TestWithParam<Device> {
protected:
    void TearDown() override;

    static World world(WorldOptions options = {}) { return make_world(GetParam(), std::move(options)); }

    /// Runs `check` in a new world at 30, 60 and 144 Hz, and with a jittered dt.
    static void at_each_pace(const std::function<void(World&, Pace&)>& check);

    /// The particles of one instance after one step of this length.
    static std::vector<Particle> after(double seconds, const Effect& effect, PlayOptions options = {});
};

/// Each waits for the GPU first.
Status status(World& world, Instance instance);
std::vector<Event> events(World& world);

std::vector<Particle> of_emitter(std::vector<Particle> particles, std::uint32_t emitter);

/// The share of the particles for which `holds` does.
double share(const std::vector<Particle>& particles, const std::function<bool(const Particle&)>& holds);

testing::Matcher<glm::vec3> near(glm::vec3 expected, float distance);

/// Equal in all but their paths, which agree to this share of their size.
testing::Matcher<std::vector<Particle>> same_particles(const std::vector<Particle>& expected,
                                                       float tolerance = 1e-4f);

/// A world's instance data.
struct Extracted {
    explicit Extracted(const World& world, const ExtractOptions& options = {});

    template <class Element>
    std::span<const Element> elements(std::size_t offset, std::size_t count) const {
        return {reinterpret_cast<const Element*>(memory.data() + offset), count};
    }

    std::span<const stream::Position> positions(std::size_t batch) const {
        return elements<stream::Position>(batches.at(batch).positions, batches.at(batch).count);
    }

    std::vector<std::byte> memory;
    std::vector<Batch> batches;
};

}  // namespace mote::test
