#pragma once

#include "backend/backend.hpp"
#include "gpu/device.hpp"

namespace mote::gpu {

/// The buffer of all that an effect's shaders only read: a Directory, then the plans, which change rarely,
/// and then what each step brings.
class Inputs {
public:
    Inputs(Device& device, const StepInput& input) : device_(device), input_(input) {}

    const Storage& storage() const { return storage_; }
    std::size_t bytes() const { return storage_.bytes + footprint(words_); }
    void trim() { release(words_); }
    void replan() { planned_ = 0; }

    /// Uploads the StepInput, with so many of its rows. `entries` have their queues; the rest of each is
    /// filled in here. The host's spawns go into `queues`, when it is given.
    Result<> upload(const Environment& environment, std::uint32_t rows, std::span<Entry> entries,
                    const Storage* queues);

private:
    Device& device_;
    const StepInput& input_;
    Storage storage_;
    std::size_t planned_ = 0;  ///< The word at which the uploaded plans end; 0 before they are uploaded.
    std::vector<std::uint32_t> words_;
};

}  // namespace mote::gpu
