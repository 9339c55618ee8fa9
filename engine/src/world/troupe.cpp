#include "world/troupe.hpp"

#include <algorithm>
#include <cmath>

namespace mote::world {

using kernels::Row;
using kernels::Vec3;

namespace {

/// Whole ticks. The remainder carries over, so a clock never drifts from the sum of its steps.
Tick take_ticks(double ticks, double& remainder) {
    const double whole = std::floor(ticks + remainder + 0.5);
    remainder += ticks - whole;
    return static_cast<Tick>(whole);
}

/// Whether instances can go on from one description to the other without starting again.
bool same_cast(const EffectSpec& a, const EffectSpec& b) {
    return a.chains == b.chains &&
           std::ranges::equal(a.emitters, b.emitters, {}, &Emitter::name, &Emitter::name);
}

bool same_paths(const kernels::EffectPlan& a, const kernels::EffectPlan& b) {
    const auto terms = [](const kernels::EmitterPlan& plan) {
        return std::tuple(plan.substeps, plan.values.drag, kernels::unpack(plan.values.acceleration));
    };
    return std::ranges::equal(a.emitters, b.emitters, {}, terms, terms);
}

bool has_local_paths(const kernels::EffectPlan& plan) {
    return std::ranges::any_of(plan.emitters,
                               [](const auto& emitter) { return emitter.local && !emitter.substeps; });
}

}  // namespace

Troupe::Troupe(Effect effect, Backend& backend) : effect_(std::move(effect)), parameters_(effect_.spec()) {
    build(kernels::make_plan(effect_.spec()), backend);
}

void Troupe::build(kernels::EffectPlan plan, Backend& backend) {
    pools_.reset();
    const std::size_t emitters = plan.emitters.size();
    orders_ = std::make_unique<Orders>(Orders{.plan = std::move(plan)});
    orders_->styles.resize(emitters);
    orders_->spawns.resize(emitters);
    schedule_ = std::make_unique<Schedule>(effect_.spec(), *orders_);
    pools_ = backend.make_pools(*orders_);
    has_local_paths_ = has_local_paths(orders_->plan);
}

std::uint32_t Troupe::add(const Player& player) {
    if (vacant_.empty()) {
        vacant_.push_back(static_cast<std::uint32_t>(players_.size()));
        players_.emplace_back();
    }
    const std::uint32_t row = vacant_.back();
    parameters_.reset(row);
    vacant_.pop_back();
    players_[row] = player;
    players_[row].state = Player::State::playing;
    players_[row].first_step = orders_->step + 1;
    players_[row].landing = player.pose;
    players_[row].request_seek(0);
    return row;
}

void Troupe::stop(std::uint32_t row) {
    Player& player = players_[row];
    const Tick now = player.seek ? to_ticks(*player.seek, orders_->plan.tick) : player.time + player.owed;
    player.stop = std::min(player.stop, now);
}

Result<> Troupe::set_parameter(std::uint32_t row, std::string_view name, kernels::Vec4<float> value,
                               bool is_color) {
    players_[row].restyle = players_[row].attention = true;
    return parameters_.set(row, name, value, is_color);
}

void Troupe::kill(std::uint32_t row) {
    seek(row, 0);
    players_[row].state = Player::State::killed;
}

void Troupe::seek(std::uint32_t row, double seconds) {
    std::erase_if(requests_, [&](const auto& request) { return request.second.row == row; });
    players_[row].stop = never;
    players_[row].request_seek(seconds);
}

void Troupe::request_births(std::uint32_t emitter, const Spawn& order) {
    if (order.count == 0) return;
    requests_.emplace_back(emitter, order);
    players_[order.row].finished = false;
    players_[order.row].last_births = orders_->step + 1;
}

/// Has particles set out anew: those of all instances, or of those whose next pose bends their paths.
Result<> Troupe::rebase(bool all) {
    bool any = false;
    for (std::size_t index = 0; index < orders_->rows.size(); ++index) {
        Row& row = orders_->rows[index];
        const bool asks = all || bends_paths(row.scale, row.rotation, players_[index].pose);
        if (!asks || row.lag == 0 || (row.flags & Row::vacant) != 0) continue;
        row.flags |= Row::rebased;
        any = true;
    }
    Result<> rebased = any ? pools_->rebase() : Result<>();
    for (Row& row : orders_->rows) {
        if ((row.flags & Row::rebased) != 0) row.lag = 0;
        row.flags &= ~Row::rebased;
    }
    return rebased;
}

Result<> Troupe::replace(Effect effect, Backend& backend) {
    kernels::EffectPlan plan = kernels::make_plan(effect.spec());
    const bool carry_on = same_cast(effect_.spec(), effect.spec()) && same_storage(orders_->plan, plan);
    if (carry_on && !same_paths(orders_->plan, plan)) {
        if (auto rebased = rebase(true); !rebased) return rebased;
    }
    effect_ = std::move(effect);
    const Parameters before = std::exchange(parameters_, Parameters(effect_.spec()));
    parameters_.inherit(before);

    std::vector<Tick> times;
    for (Player& player : players_) {
        times.push_back(player.time);
        player.restyle = player.attention = true;
        player.due = long_ago;
    }
    if (carry_on) {
        orders_->plan = std::move(plan);
        schedule_->replace(effect_.spec(), times);
        has_local_paths_ = has_local_paths(orders_->plan);
        pools_->replan();
        return {};
    }
    const double tick = orders_->plan.tick;
    for (Player& player : players_) {
        if (!player.seek) player.request_seek(static_cast<double>(player.time + player.owed) * tick);
        if (player.stop != never) player.stop = to_ticks(static_cast<double>(player.stop) * tick, plan.tick);
        player.first_step = player.last_births = 1;
        player.landing = player.pose;
    }
    requests_.clear();
    ending_.clear();
    if (plan.tick != tick) remainder_ = 0;
    build(std::move(plan), backend);
    return {};
}

bool Troupe::can_shift(Vec3<float> by) const {
    return std::ranges::all_of(players_, [&](const Player& player) {
        return player.state != Player::State::playing ||
               is_within(player.pose.position + by, limits::position);
    });
}

Result<> Troupe::shift(Vec3<float> by) {
    for (Player& player : players_) {
        player.pose.position = player.pose.position + by;
        if (player.landing) player.landing->position = player.landing->position + by;
    }
    for (Row& row : orders_->rows) row.position = row.position + by;
    for (auto& [emitter, order] : requests_) order.position = order.position + by;
    return pools_->translate(by);
}

void Troupe::restyle(std::uint32_t row, bool rewind) {
    Player& player = players_[row];
    const std::span<const double> factors = parameters_.apply(row, player.key, *orders_);
    if (rewind) {
        schedule_->rewind(row, player.key, factors);
    } else {
        schedule_->set_factors(row, factors, player.time);
    }
    player.due = long_ago;
    player.restyle = false;
    orders_->restyled = true;
}

/// Deals with a player's requests and modes. Returns how many ticks of its own it lives through.
Tick Troupe::attend(std::uint32_t row, Tick ticks, bool& cleared) {
    Player& player = players_[row];
    Tick span =
        player.paused ? 0 : take_ticks(static_cast<double>(ticks) * player.time_scale, player.remainder);
    if (player.seek) {
        // A new instance has nothing to clear, and so has the same span as the others.
        cleared = player.first_step != orders_->step;
        if (cleared || *player.seek > 0) player.landing = player.pose;
        player.time = to_ticks(*std::exchange(player.seek, {}), orders_->plan.tick);
        player.owed = 0;
        player.last_births = orders_->step;
        orders_->rows[row].serial = player.serial;
        orders_->rows[row].lag = kernels::longest_span;
        restyle(row, true);
    } else if (player.restyle) {
        restyle(row, false);
    }

    const Tick horizon = orders_->plan.horizon;
    const Tick end = std::min(player.stop, schedule_->timetable().end);
    if (player.asleep && player.time + player.owed <= end + horizon) {
        // By now its particles would all have gone, so they need not take up room.
        cleared |= player.owed <= horizon && player.owed + span > horizon;
        player.owed += std::exchange(span, 0);
    } else if (player.owed != 0) {
        span += std::exchange(player.owed, 0);
        player.landing = player.pose;
    }
    if (span == 0 && ticks != 0) player.landing = player.pose;
    if (player.landing) move_row(orders_->rows[row], *std::exchange(player.landing, {}));
    player.attention = player.paused || player.asleep || player.time_scale != 1;
    return span;
}

Result<> Troupe::give_orders(double dt, const Environment& environment) {
    // Among the host's forces and colliders no path has a closed form, so the columns stay up to date.
    const bool was_lagging = std::exchange(lagging_, !environment.has_host_fields());
    const bool all = was_lagging && !lagging_;
    Result<> rebased = std::exchange(reposed_, false) || all ? rebase(all) : Result<>();

    Orders& orders = *orders_;
    ++orders.step;
    orders.restyled = false;
    orders.rows.resize(players_.size(),
                       {.scale = 1, .rotation = {0, 0, 0, 1}, .axes = kernels::Basis<float>::identity()});
    for (auto& styles : orders.styles) styles.resize(players_.size(), {.size = 1, .tint = {1, 1, 1, 1}});
    schedule_->begin_step(environment);
    ending_.clear();

    const Timetable& timetable = schedule_->timetable();
    const Tick ticks = take_ticks(dt / timetable.tick, remainder_);
    const auto per_tick = [](Tick span) { return span > 0 ? 1 / static_cast<float>(span) : 0; };
    const auto at_most_longest = [](Tick span) {
        return static_cast<std::int32_t>(std::min<Tick>(span, kernels::longest_span));
    };
    const float usual_per_tick = per_tick(ticks);
    orders.longest_span = 0;

    for (std::uint32_t index = 0; index < players_.size(); ++index) {
        Player& player = players_[index];
        Row& row = orders.rows[index];
        if (player.state == Player::State::vacant) {
            row.flags = Row::vacant;
            continue;
        }
        if (player.state == Player::State::killed) {
            row.span = Row::cleared;
            vacate(index);
            continue;
        }
        bool cleared = false;
        const Tick span = player.attention ? attend(index, ticks, cleared) : ticks;
        // A move takes time, so with none it waits for the next step.
        reposed_ |= span == 0 && bends_paths(row.scale, row.rotation, player.pose);
        move_row(row, span != 0 ? player.pose : Pose{row.position, row.scale, row.rotation});
        player.time += span;
        row.span = cleared ? Row::cleared : at_most_longest(span);
        row.lag = lagging_ ? at_most_longest(row.lag + span) : 0;
        row.per_tick = span == ticks ? usual_per_tick : per_tick(span);
        row.time = kernels::split(player.time);

        orders.longest_span = std::max(orders.longest_span, row.span);

        const Tick until = std::min(player.time, player.stop);
        if (player.due <= until) {
            player.due = schedule_->play(index, player.time, until);
            player.last_births = orders.step;
        }
        if (timetable.by_distance && (row.flags & Row::moving) != 0 &&
            player.time - span < std::min(until, timetable.end)) {
            schedule_->travel(index, length(row.moved) / row.scale, span, player.time, until);
            player.last_births = orders.step;
        }
        if (!player.finished && !is_emitting(player)) ending_.push_back(index);
    }

    for (const auto& [emitter, order] : requests_) {
        const Player& player = players_[order.row];
        // A seek or a night's sleep is not part of the step that the births were asked for.
        const auto usual = static_cast<Tick>(static_cast<double>(ticks) * player.time_scale);
        schedule_->place(emitter, order, player.paused || player.asleep ? 0 : usual, player.time);
    }
    requests_.clear();

    if (orders.restyled) {
        orders.styled = std::ranges::any_of(orders.styles, [](const auto& styles) {
            return std::ranges::any_of(styles, [](const kernels::Style& style) {
                return style.size != 1 || style.tint.x != 1 || style.tint.y != 1 || style.tint.z != 1 ||
                       style.tint.w != 1;
            });
        });
    }
    return rebased;
}

bool Troupe::is_emitting(const Player& player) const {
    return player.time < std::min(player.stop, schedule_->timetable().end);
}

void Troupe::vacate(std::uint32_t row) {
    players_[row].state = Player::State::vacant;
    vacant_.push_back(row);
}

void Troupe::take_drops(std::vector<Census::Drop>& drops) {
    for (const Census::Drop& drop : drops) {
        dropped_ += drop.count;
        if (drop.step >= players_[drop.row].first_step) players_[drop.row].dropped += drop.count;
    }
    drops.clear();
}

void Troupe::take_reports(std::vector<Report>& reports, std::vector<Event>& events) {
    const auto time = [](const Report& report) {
        return static_cast<Tick>(join(report.step_end)) - report.ago;
    };
    // Lanes and GPU threads raise them in an order of their own.
    std::ranges::sort(reports, {}, [&](const Report& report) {
        return std::tuple(report.serial, time(report), report.emitter, join(report.id), 1 - report.collision,
                          report.normal.x, report.normal.y, report.normal.z);
    });
    for (const Report& report : reports) {
        const Player& player = players_[report.row];
        if (player.state != Player::State::playing || player.serial != report.serial) continue;
        events.push_back({.kind = report.collision != 0 ? Event::Kind::collision : Event::Kind::death,
                          .instance = player.handle,
                          .time = static_cast<double>(time(report)) * orders_->plan.tick,
                          .emitter = report.emitter,
                          .id = join(report.id),
                          .position = kernels::unpack(report.position),
                          .velocity = kernels::unpack(report.velocity),
                          .normal = kernels::unpack(report.normal)});
    }
    reports.clear();
}

void Troupe::review(std::vector<Event>& events) {
    Census& census = pools_->census();
    take_drops(schedule_->drops);
    take_drops(census.drops);
    if (!census.reports.empty()) take_reports(census.reports, events);
    for (const std::uint32_t row : ending_) {
        Player& player = players_[row];
        if (player.state != Player::State::playing || player.finished || player.seek) continue;
        if (census.step < player.last_births || census.live_in(row) != 0) continue;
        player.finished = true;
        events.push_back({.instance = player.handle, .time = status(row).time});
        if (!player.keep) vacate(row);
    }
}

Status Troupe::status(std::uint32_t row) const {
    const Player& player = players_[row];
    const Census& census = pools_->census();
    return {.time = player.seek.value_or(static_cast<double>(player.time + player.owed) * orders_->plan.tick),
            .live = census.step >= player.first_step ? census.live_in(row) : 0,
            .dropped = player.dropped,
            .emitting = player.seek ? player.stop == never : is_emitting(player)};
}

Vec3<float> Troupe::centre() const {
    Vec3<float> sum{};
    float count = 0;
    for (std::size_t row = 0; row < orders_->rows.size(); ++row) {
        if (players_[row].state == Player::State::vacant) continue;
        sum = sum + orders_->rows[row].position;
        ++count;
    }
    return sum * (1 / std::max(count, 1.0f));
}

}  // namespace mote::world
