// Runs every test of the Simulation suite on each back end.

#include "simulation/fixture.hpp"

namespace mote::test {

#ifdef MOTE_TEST_GPU
INSTANTIATE_TEST_SUITE_P(Gpu, Simulation, testing::Values(Device::gpu));
#endif
INSTANTIATE_TEST_SUITE_P(Cpu, Simulation, testing::Values(Device::cpu));

}  // namespace mote::test
