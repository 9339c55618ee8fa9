#include "viewer/edits.hpp"

#include <algorithm>
#include <array>

#include <mote/limits.hpp>

namespace mote::viewer {
namespace {

auto child_lists(Emitter& emitter) {
    return std::array{&emitter.on_birth, &emitter.on_death, &emitter.on_collision, &emitter.along_path};
}

template <class Named>
bool is_taken(const std::vector<Named>& all, const std::string& name) {
    return std::ranges::count(all, name, &Named::name) != 0;
}

template <class Named>
std::string free_name(const std::vector<Named>& all, const std::string& stem) {
    std::string name = stem;
    for (int number = 2; is_taken(all, name); ++number) name = stem + ' ' + std::to_string(number);
    return name;
}

std::vector<std::string*> references_to(EffectSpec& spec, const std::string& name) {
    std::vector<std::string*> found;
    const auto look = [&](std::string& reference) {
        if (!name.empty() && reference == name) found.push_back(&reference);
    };
    for (Emitter& emitter : spec.emitters) {
        for (auto* list : child_lists(emitter)) {
            for (SubEmitter& sub : *list) look(sub.emit);
        }
    }
    for (BurstChain& chain : spec.chains) {
        look(chain.first);
        for (Transition& step : chain.transitions) {
            look(step.from);
            look(step.to);
        }
    }
    for (Parameter& parameter : spec.parameters) std::ranges::for_each(parameter.emitters, look);
    return found;
}

template <class AnyRange>
void fill_density(AnyRange& range) {
    if (range.distribution == Distribution::curve && range.density.empty()) range.density = {{0, 1}, {1, 0}};
}

void fill_emitter(Emitter& emitter) {
    for (Burst& burst : emitter.bursts) burst.count = burst.count == 0 ? 50 : burst.count;
    if (emitter.form == Form::mesh && emitter.mesh.name.empty()) emitter.mesh.name = "rock";
    if (emitter.shape.type == Shape::Type::mesh && emitter.shape.mesh.name.empty())
        emitter.shape.mesh.name = "cube";
    for (Range* range : {&emitter.lifetime, &emitter.speed, &emitter.size, &emitter.rotation, &emitter.spin,
                         &emitter.frame}) {
        fill_density(*range);
    }
    fill_density(emitter.color);
    fill_density(emitter.direction);
}

/// A blank transition becomes one that the chain lacks, and that leads to no dead end.
void fill_chain(EffectSpec& spec, BurstChain& chain) {
    if (chain.transitions.empty()) chain.transitions.emplace_back();
    Transition& blank = chain.transitions.back();
    if (!blank.from.empty()) return;
    for (Emitter& from : spec.emitters) {
        if (from.name.empty()) from.name = free_name(spec.emitters, "emitter");
        for (const Emitter& to : spec.emitters) {
            const auto is_pair = [&](const Transition& step) {
                return step.from == from.name && step.to == to.name;
            };
            const bool leads_on =
                &to == &from ||
                (!to.name.empty() && std::ranges::count(chain.transitions, to.name, &Transition::from) != 0);
            if (leads_on && std::ranges::none_of(chain.transitions, is_pair)) {
                blank = {from.name, to.name};
                return;
            }
        }
    }
}

}  // namespace

void add_emitter(EffectSpec& spec) {
    spec.emitters.push_back(
        {.name = free_name(spec.emitters, "emitter"), .rate = 50, .direction{.spread = 20}});
}

void duplicate_emitter(EffectSpec& spec, std::size_t index) {
    Emitter copy = spec.emitters[index];
    copy.name = free_name(spec.emitters, copy.name.empty() ? "emitter" : copy.name);
    spec.emitters.insert(spec.emitters.begin() + static_cast<std::ptrdiff_t>(index) + 1, std::move(copy));
}

void remove_emitter(EffectSpec& spec, std::size_t index) {
    const std::string name = spec.emitters[index].name;
    spec.emitters.erase(spec.emitters.begin() + static_cast<std::ptrdiff_t>(index));
    for (Emitter& emitter : spec.emitters) {
        for (auto* list : child_lists(emitter))
            std::erase_if(*list, [&](const SubEmitter& sub) { return sub.emit == name; });
    }
    for (BurstChain& chain : spec.chains) {
        if (chain.first == name) chain.first.clear();
        std::erase_if(chain.transitions,
                      [&](const Transition& step) { return step.from == name || step.to == name; });
    }
    std::erase_if(spec.chains, [](const BurstChain& chain) { return chain.transitions.empty(); });
    // With no emitter left, a parameter would act on all of them.
    std::erase_if(spec.parameters,
                  [&](const Parameter& parameter) { return parameter.emitters == std::vector{name}; });
    for (Parameter& parameter : spec.parameters) std::erase(parameter.emitters, name);
}

void rename_emitter(EffectSpec& spec, std::size_t index, const std::string& name) {
    const std::vector<std::string*> references = references_to(spec, spec.emitters[index].name);
    if (name.empty() ? !references.empty() : is_taken(spec.emitters, name)) return;
    for (std::string* reference : references) *reference = name;
    spec.emitters[index].name = name;
}

void fill_blanks(EffectSpec& spec) {
    std::vector<Emitter> children;
    for (Emitter& emitter : spec.emitters) {
        fill_emitter(emitter);
        for (auto* list : child_lists(emitter)) {
            // Children of a new emitter cannot close a cycle.
            if (list->empty() || !list->back().emit.empty() || !children.empty() ||
                spec.emitters.size() >= limits::emitters)
                continue;
            list->back().emit = free_name(spec.emitters, "children");
            children.push_back(
                {.name = list->back().emit, .direction{.spread = 180}, .lifetime = 0.5f, .size = 0.05f});
        }
    }
    spec.emitters.insert(spec.emitters.end(), children.begin(), children.end());
    for (BurstChain& chain : spec.chains) fill_chain(spec, chain);
    for (Parameter& parameter : spec.parameters) {
        const bool copied =
            &*std::ranges::find(spec.parameters, parameter.name, &Parameter::name) != &parameter;
        if (parameter.name.empty() || copied)
            parameter.name = free_name(spec.parameters, parameter.name.empty() ? "knob" : parameter.name);
    }
}

}  // namespace mote::viewer
