#include "gpu/layout.hpp"

#include "backend/draw_plan.hpp"

namespace mote::gpu {

std::string layout_definitions() {
    using Spawn = kernels::Spawn<float>;
    constexpr std::size_t word = sizeof(std::uint32_t);
    constexpr std::pair<const char*, std::size_t> definitions[] = {
        {"GROUP", group_size},
        {"WINDOWS", most_windows},
        {"SPIN_STREAM", kernels::spin_stream},

        {"DIRECTORY_ROWS", offsetof(Directory, rows) / word},
        {"DIRECTORY_EMITTERS", offsetof(Directory, emitters) / word},
        {"DIRECTORY_WORDS", words_in<Directory>},
        {"ENTRY_VALUES", offsetof(Entry, values) / word},
        {"ENTRY_TABLES", offsetof(Entry, tables) / word},
        {"ENTRY_PARAMS", offsetof(Entry, params) / word},
        {"ENTRY_QUEUE", offsetof(Entry, queue) / word},
        {"ENTRY_ROOM", offsetof(Entry, room) / word},
        {"ENTRY_WORDS", words_in<Entry>},
        {"COUNT", offsetof(Header, count) / word},
        {"BIRTHS", offsetof(Header, births) / word},
        {"DEAD", offsetof(Header, dead) / word},
        {"FREED", offsetof(Header, freed) / word},
        {"EVENTS", offsetof(Header, events) / word},
        {"SPAWNS", offsetof(Header, spawns) / word},
        {"HOLES", offsetof(Header, holes) / word},
        {"FILLED", offsetof(Header, filled) / word},
        {"SORTED", offsetof(Header, sorted) / word},
        {"SEEN", offsetof(Header, seen) / word},
        {"LIVING", offsetof(Header, living) / word},
        {"NEWBORN", offsetof(Header, newborn) / word},
        {"HEADER_WORDS", words_in<Header>},
        {"SPAWN_OWNER", offsetof(Spawn, owner) / word},
        {"ROW_MASK", kernels::row_of(~0U)},
        {"VIEW_DRAW_OF_TARGET", offsetof(ViewArguments, draw_of_target) / word},
        {"VIEW_COUNTS", offsetof(ViewArguments, counts) / word},
        {"VIEW_DRAWS", offsetof(ViewArguments, draws) / word},
        {"VIEW_STAMP", offsetof(ViewArguments, stamp) / word},
        {"MOST_DRAWS", DrawPlan::most_extra_draws + 2},
        {"SPAWN_COUNT", offsetof(Spawn, count) / word},
        {"SPAWN_ID", offsetof(Spawn, id) / word},
        {"SPAWN_AGO", offsetof(Spawn, ago) / word},
        {"SPAWN_WORDS", words_in<Spawn>},
        {"REPORT_WORDS", words_in<kernels::Report<float>>},
    };
    std::string text;
    for (const auto& [name, value] : definitions) {
        text.append("#define ").append(name).append(" ").append(std::to_string(value)).append("u\n");
    }
    return text;
}

}  // namespace mote::gpu
