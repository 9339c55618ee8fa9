#include "gpu/inputs.hpp"

#include "plan/pack.hpp"

namespace mote::gpu {

Result<> Inputs::upload(const Environment& environment, std::uint32_t rows, std::span<Entry> entries,
                        const Storage* queues) {
    const std::vector<kernels::EmitterPlan>& plans = input_.plan.emitters;
    const std::size_t front = words_in<Directory> + entries.size() * words_in<Entry>;
    words_.resize(front);
    plan::Tables staged(words_);
    if (planned_ == 0) {
        for (std::size_t emitter = 0; emitter < plans.size(); ++emitter) {
            entries[emitter].values = static_cast<std::uint32_t>(words_.size());
            for (const std::span<const std::byte> part : plans[emitter].value_parts()) staged.add(part);
            entries[emitter].tables = staged.add<std::uint32_t>(plans[emitter].tables);
        }
    }
    // Plans that are already there are left out of the staged words, so what follows them moves up.
    const std::size_t step_start = words_.size();
    const std::size_t planned = planned_ != 0 ? planned_ : step_start;
    const auto add = [&]<class T>(std::span<const T> records) {
        return static_cast<std::uint32_t>(staged.add(records) - step_start + planned);
    };
    const auto place = [&](const auto& set) {
        if (!set.acts_on(input_.plan.categories)) return FieldPlaces{};
        return FieldPlaces{static_cast<std::uint32_t>(set.nodes.size()), add(set.nodes), add(set.fields)};
    };
    const Directory directory{place(environment.host.forces), place(environment.host.colliders),
                              add(std::span(input_.rows).first(rows)),
                              static_cast<std::uint32_t>(plans.size())};
    for (std::size_t emitter = 0; emitter < plans.size(); ++emitter) {
        entries[emitter].params = add(std::span(input_.params[emitter]).first(rows));
    }
    std::memcpy(words_.data(), &directory, sizeof directory);
    std::memcpy(words_.data() + words_in<Directory>, entries.data(), entries.size_bytes());
    const std::size_t step_words = words_.size() - step_start;
    if (queues != nullptr) {
        for (const std::vector<Spawn>& spawns : input_.spawns) staged.add<Spawn>(spawns);
    }

    if (auto made = device_.reserve_words(storage_, planned + step_words, Device::Contents::kept); !made)
        return made;
    const Result<GLuint> staging = device_.stage(words_);
    if (!staging) return staging.error();
    device_.copy(*staging, 0, storage_.buffer, 0, bytes_in(step_start));
    device_.copy(*staging, bytes_in(step_start), storage_.buffer, bytes_in(planned), bytes_in(step_words));
    planned_ = planned;

    std::size_t next = bytes_in(step_start + step_words);
    for (std::size_t emitter = 0; queues != nullptr && emitter < plans.size(); ++emitter) {
        const std::size_t bytes = input_.spawns[emitter].size() * sizeof(Spawn);
        device_.copy(*staging, next, queues->buffer, bytes_in(entries[emitter].queue) - bytes, bytes);
        next += bytes;
    }
    return {};
}

}  // namespace mote::gpu
