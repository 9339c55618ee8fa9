#include "osg_particle.hpp"

#include "timing/workload.hpp"

#include <array>

#ifdef MOTE_HAS_OSG
#include <osgParticle/AccelOperator>
#include <osgParticle/ConstantRateCounter>
#include <osgParticle/ModularEmitter>
#include <osgParticle/ModularProgram>
#include <osgParticle/RadialShooter>
#endif

namespace mote::bench {

#ifdef MOTE_HAS_OSG
namespace {

using program::dt;
using program::Timing;

struct Shooter : osgParticle::RadialShooter {
    Shooter() {
        setThetaRange(0, osg::DegreesToRadians(25.0f));
        setInitialSpeedRange(4, 8);
    }

    void shoot(osgParticle::Particle* particle) const override {
        RadialShooter::shoot(particle);
        particle->setLifeTime(osgParticle::rangef(1, 3).get_random());
        const float size = osgParticle::rangef(0.05f, 0.15f).get_random();
        particle->setSizeRange({size, size * 0.2f});
    }
};

/// Gravity and drag in one operator, which is the kindest to it.
struct Fall : osgParticle::AccelOperator {
    void operate(osgParticle::Particle* particle, double seconds) override {
        particle->addVelocity((osg::Vec3(0, 0, -9.81f) - particle->getVelocity() * 0.1f) *
                              static_cast<float>(seconds));
    }
};

/// Its own estimate, rate times lifetime, would reserve gigabytes for a burst.
struct Counter : osgParticle::ConstantRateCounter {
    int getEstimatedMaxNumOfParticles(double /*lifetime*/) const override { return 0; }
};

struct Source : osgParticle::ModularEmitter {
    using ModularEmitter::emitParticles;
};

struct Forces : osgParticle::ModularProgram {
    using ModularProgram::execute;
};

struct Fountain {
    explicit Fountain(double rate) {
        system->getDefaultParticleTemplate().setColorRange({{1, 1, 1, 1}, {0.01f, 0.12f, 1, 1}});
        counter->setNumberOfParticlesPerSecondToCreate(rate);
        source->setCounter(counter);
        source->setShooter(new Shooter);
        forces->addOperator(new Fall);
        for (osgParticle::ParticleProcessor* processor :
             std::array<osgParticle::ParticleProcessor*, 2>{source, forces}) {
            processor->setParticleSystem(system);
            processor->setReferenceFrame(osgParticle::ParticleProcessor::ABSOLUTE_RF);
        }
    }

    /// Returns the live particles.
    int step(osg::NodeVisitor& visitor) const {
        source->emitParticles(dt);
        forces->execute(dt);
        system->update(dt, visitor);
        return system->numParticles() - system->numDeadParticles();
    }

    osg::ref_ptr<osgParticle::ParticleSystem> system = new osgParticle::ParticleSystem;
    osg::ref_ptr<Counter> counter = new Counter;
    osg::ref_ptr<Source> source = new Source;
    osg::ref_ptr<Forces> forces = new Forces;
};

}  // namespace

std::optional<program::Benchmark> osg_fountains(double particles_each, unsigned instances) {
    std::vector<Fountain> fountains;
    while (fountains.size() < instances) fountains.emplace_back(particles_each / 2);
    program::Benchmark step = [fountains, visitor = osg::ref_ptr(new osg::NodeVisitor)] {
        double live = 0;
        const double seconds = program::seconds_for([&] {
            for (const Fountain& fountain : fountains) live += fountain.step(*visitor);
        });
        return Timing{seconds, live};
    };
    for (int settling = 0; settling < 240; ++settling) step();
    return step;
}

std::optional<program::Benchmark> osg_burst(unsigned births) {
    return [fountain = Fountain(births / dt), visitor = osg::ref_ptr(new osg::NodeVisitor)] {
        // It takes one update to age the last burst, and one to bury it.
        for (int update = 0; update < 2; ++update) fountain.system->update(10, *visitor);
        double live = 0;
        const double seconds = program::seconds_for([&] { live = fountain.step(*visitor); });
        return Timing{seconds, live};
    };
}
#else
std::optional<program::Benchmark> osg_fountains(double /*particles_each*/, unsigned /*instances*/) {
    return {};
}

std::optional<program::Benchmark> osg_burst(unsigned /*births*/) {
    return {};
}
#endif

}  // namespace mote::bench
