// Checks that involve several fields: references, schedules, chains and the sub-emitter graph.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <mote/limits.hpp>

#include "effect/check.hpp"

namespace mote {
namespace {

using wording::join;
using wording::quote;

struct Trigger {
    std::string_view key;
    std::vector<SubEmitter> Emitter::* list;
};

constexpr Trigger triggers[] = {{"on_birth", &Emitter::on_birth},
                                {"on_death", &Emitter::on_death},
                                {"on_collision", &Emitter::on_collision},
                                {"along_path", &Emitter::along_path}};

/// Upper bounds for one particle of an emitter and all its descendants.
struct Subtree {
    enum class State { unvisited, open, done };

    State state = State::unvisited;
    std::uint32_t generations = 1;
    double descendants = 0;
    double seconds = 0;
    double light = 0;  ///< The brightest colour that it passes on by inherit_color.
};

double brightest(const Emitter& emitter) {
    const auto peak = [](Color color) { return std::max({color.r, color.g, color.b}); };
    float result = std::max({1.0f, peak(emitter.color.low), peak(emitter.color.high)});
    for (const Color color : emitter.color.palette) result = std::max(result, peak(color));
    return double{result} * std::max(1.0f, emitter.brightness);
}

class RelationCheck {
public:
    RelationCheck(const EffectSpec& spec, Mistakes& mistakes)
        : spec_(spec), mistakes_(mistakes), subtrees_(spec.emitters.size()) {}

    void run() {
        if (spec_.emitters.empty()) add(emitters_, "the effect has no emitter; start one with [[emitter]]");
        for (std::size_t i = 0; i < spec_.emitters.size(); ++i) {
            const std::string& name = spec_.emitters[i].name;
            if (!name.empty() && !index_.emplace(name, i).second) {
                add(emitters_[i] / "name", join("another emitter is already named ", quote(name)));
            }
        }
        for (const auto& entry : index_) names_.push_back(entry.first);
        for (std::size_t i = 0; i < spec_.emitters.size(); ++i) {
            check_schedule(spec_.emitters[i], emitters_[i]);
            check_parts(spec_.emitters[i], emitters_[i]);
            visit(i);
        }
        for (std::size_t i = 0; i < spec_.chains.size(); ++i)
            check_chain(spec_.chains[i], (root_ / "chain")[i]);
        check_parameters();
        if (spec_.scene.camera == spec_.scene.target) {
            add(root_ / "scene" / "camera", "the \"camera\" stands on its \"target\"; move one of them",
                "scene.target");
        }
    }

private:
    void add(const Path& path, std::string message, std::string cause = {}) {
        mistakes_.push_back({path.text(), std::move(message), std::move(cause)});
    }

    std::optional<std::size_t> resolve(const std::string& name, const Path& path) {
        if (const auto found = index_.find(name); found != index_.end()) return found->second;
        // Suggestions cost time, and nobody reads more than a few.
        constexpr std::size_t most_suggestions = 100;
        if (name.empty()) {
            add(path, join(path.name(), " must name an emitter"));
        } else {
            add(path, join("no emitter is named ", quote(name),
                           mistakes_.size() < most_suggestions ? wording::suggestion(name, names_) : ""));
        }
        return std::nullopt;
    }

    void check_rate(double births, const Path& path) {
        if (births > limits::rate && std::isfinite(births)) {
            add(path, join(path.name(), " comes to ", static_cast<float>(std::min(births, 1e38)),
                           " births a second; the limit is ", limits::rate));
        }
    }

    void check_schedule(const Emitter& emitter, const Path& path) {
        const bool ends = emitter.duration && *emitter.duration >= limits::shortest_interval;
        for (std::size_t i = 0; i < emitter.bursts.size(); ++i) {
            const Burst& burst = emitter.bursts[i];
            if (ends && burst.time >= *emitter.duration) {
                add((path / "bursts")[i] / "time",
                    join("a burst at ", burst.time,
                         " s never fires; it must come before the \"duration\" of ", *emitter.duration,
                         " s"));
            }
            const double period =
                burst.interval > 0 || !ends || !emitter.loop ? burst.interval : *emitter.duration;
            if (period >= limits::shortest_interval) check_rate(burst.count / period, (path / "bursts")[i]);
        }
        if (!emitter.rate_over_time.empty() && emitter.rate <= limits::rate) {
            const float peak = std::ranges::max(emitter.rate_over_time, {}, &CurvePoint::value).value;
            check_rate(emitter.rate * peak, path / "rate_over_time");
        }
    }

    void check_parts(const Emitter& emitter, const Path& path) {
        if (emitter.direction.distribution == Distribution::curve && emitter.direction.density.empty()) {
            add(path / "direction" / "distribution", std::string(needs_density),
                (path / "direction" / "density").text());
        }
        if (emitter.shape.type == Shape::Type::mesh && emitter.shape.mesh == Asset<Mesh>{}) {
            add(path / "shape" / "mesh",
                "type \"mesh\" needs a \"mesh\": an OBJ file, or a built-in one such as \"cube\"");
        }
        if (emitter.form == Form::mesh && emitter.mesh == Asset<Mesh>{}) {
            add(path / "form",
                "form \"mesh\" needs a \"mesh\": an OBJ file, or a built-in one such as \"cube\"",
                (path / "mesh").text());
        }
        const bool textured = emitter.texture != Asset<Image>{} || !emitter.host_texture.empty();
        if (!textured && (emitter.flipbook.columns > 1 || emitter.flipbook.rows > 1)) {
            add(path / "flipbook", "\"columns\" and \"rows\" do nothing without a texture",
                (path / "texture").text());
        }
        std::size_t children = 0;
        for (const Trigger& trigger : triggers) children += (emitter.*trigger.list).size();
        if (children > limits::sub_emitters) {
            add(path,
                join("the emitter has ", children, " sub-emitters; the limit is ", limits::sub_emitters));
        }
    }

    /// Depth-first search: finds cycles, and computes an emitter's bounds from its children's.
    void visit(std::size_t index) {
        Subtree& subtree = subtrees_[index];
        if (subtree.state != Subtree::State::unvisited) return;
        const Emitter& emitter = spec_.emitters[index];
        const Path path = emitters_[index];
        // A value that is out of range has its own message.
        const auto valid_or_zero = [](double value, double limit) {
            return value > 0 && value <= limit ? value : 0;
        };
        const double lifetime = valid_or_zero(emitter.lifetime.high, limits::lifetime);
        subtree.state = Subtree::State::open;
        subtree.seconds =
            lifetime + (emitter.trail ? valid_or_zero(emitter.trail->duration, limits::lifetime) : 0);
        ancestors_.push_back(index);

        for (const Trigger& trigger : triggers) {
            const Path list = path / trigger.key;
            for (std::size_t i = 0; i < (emitter.*trigger.list).size(); ++i) {
                const SubEmitter& sub = (emitter.*trigger.list)[i];
                const std::optional<std::size_t> target = resolve(sub.emit, list[i] / "emit");
                if (!target) continue;
                if (subtrees_[*target].state == Subtree::State::open) {
                    add(list[i] / "emit", join("sub-emitters form a cycle: ", cycle_to(*target)));
                    continue;
                }
                visit(*target);
                const Subtree& child = subtrees_[*target];
                double firings = 1;
                if (trigger.list == &Emitter::on_collision)
                    firings = valid_or_zero(sub.times, limits::collision_times);
                if (trigger.list == &Emitter::along_path)
                    firings = std::ceil(valid_or_zero(sub.rate, limits::path_rate) * lifetime);
                const double wait = trigger.list == &Emitter::on_birth ? 0 : lifetime;
                subtree.generations = std::max(subtree.generations, child.generations + 1);
                subtree.descendants +=
                    firings * valid_or_zero(sub.count, limits::burst_count) * (1 + child.descendants);
                subtree.seconds = std::max(subtree.seconds, wait + child.seconds);
                if (sub.inherit_color) {
                    subtree.light = std::max(subtree.light, brightest(emitter) * std::max(1.0, child.light));
                }
            }
        }

        ancestors_.pop_back();
        subtree.state = Subtree::State::done;
        check_subtree(subtree, path);
    }

    /// A figure that is past its limit is reset, so that the ancestors do not repeat the message.
    void check_subtree(Subtree& subtree, const Path& path) {
        const auto check = [&](auto& figure, double limit, std::string_view before, std::string_view after) {
            if (figure <= limit) return;
            add(path, join(before, static_cast<float>(std::min<double>(figure, 1e38)), after,
                           "; the limit is ", limit));
            figure = 0;
        };
        check(subtree.generations, limits::generations, "the emitter starts a line of ", " generations");
        check(subtree.descendants, limits::fan_out, "one particle of this emitter can have ", " descendants");
        check(subtree.seconds, limits::lifetime, "a particle with its children and trails can last ", " s");
        check(subtree.light, limits::magnitude, "inherited colours multiply up to ", "");
    }

    std::string cycle_to(std::size_t target) const {
        std::string text;
        for (auto step = std::ranges::find(ancestors_, target); step != ancestors_.end(); ++step) {
            text += join(quote(spec_.emitters[*step].name), " -> ");
        }
        return text + quote(spec_.emitters[target].name);
    }

    void check_chain(const BurstChain& chain, const Path& path) {
        const Path list = path / "transitions";
        if (chain.transitions.empty()) {
            return add(list, "a chain needs \"transitions\", such as [{ from = \"red\", to = \"blue\" }]");
        }
        if (chain.interval >= limits::shortest_chain_interval)
            check_rate(chain.count / chain.interval, path / "count");
        std::set<std::string_view> handled;  // States that have an exit, and dead ends already reported.
        for (const Transition& step : chain.transitions) {
            if (step.weight != 0) handled.insert(step.from);
        }
        const auto check_state = [&](const std::string& name, const Path& where) {
            if (resolve(name, where) && handled.insert(name).second) {
                add(where,
                    join("the chain has a dead end: no transition with a weight above 0 leads on from ",
                         quote(name)));
            }
        };
        std::set<std::pair<std::string_view, std::string_view>> pairs;
        for (std::size_t i = 0; i < chain.transitions.size(); ++i) {
            const Transition& step = chain.transitions[i];
            check_state(step.from, list[i] / "from");
            check_state(step.to, list[i] / "to");
            if (!pairs.emplace(step.from, step.to).second) {
                add(list[i], join("the transition from ", quote(step.from), " to ", quote(step.to),
                                  " is listed twice"));
            }
        }
        if (!chain.first.empty()) check_state(chain.first, path / "first");
    }

    void check_parameters() {
        const Path list = root_ / "parameter";
        std::set<std::string_view> taken;
        for (std::size_t i = 0; i < spec_.parameters.size(); ++i) {
            const Parameter& parameter = spec_.parameters[i];
            const Path path = list[i];
            if (parameter.name.empty()) {
                add(path / "name", "a parameter needs a \"name\"");
            } else if (std::ranges::count(fields::built_in_parameters, parameter.name) != 0) {
                add(path / "name",
                    join("every effect already has a parameter named ", quote(parameter.name)));
            } else if (!taken.insert(parameter.name).second) {
                add(path / "name", join("another parameter is already named ", quote(parameter.name)));
            }
            for (std::size_t j = 0; j < parameter.emitters.size(); ++j) {
                resolve(parameter.emitters[j], (path / "emitters")[j]);
            }
        }
    }

    const EffectSpec& spec_;
    Mistakes& mistakes_;
    const Path root_;
    const Path emitters_ = root_ / "emitter";
    std::map<std::string_view, std::size_t> index_;
    std::vector<std::string_view> names_;
    std::vector<Subtree> subtrees_;
    std::vector<std::size_t> ancestors_;  ///< The emitters that are being visited, ancestors first.
};

}  // namespace

void check_relations(const EffectSpec& spec, Mistakes& mistakes) {
    if (spec.emitters.size() <= limits::emitters) RelationCheck(spec, mistakes).run();
}

}  // namespace mote
