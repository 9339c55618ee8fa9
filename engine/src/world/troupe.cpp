// A troupe between steps. troupe_step.cpp has the step.

#include "world/troupe.hpp"

#include <algorithm>
#include <functional>

namespace mote::world {

using kernels::Row;
using kernels::Vec3;

namespace {

/// Whether instances can go on from one description to the other without starting again.
bool same_cast(const EffectSpec& a, const EffectSpec& b) {
    return a.chains == b.chains &&
           std::ranges::equal(a.emitters, b.emitters, {}, &Emitter::name, &Emitter::name);
}

bool same_paths(const kernels::EffectPlan& a, const kernels::EffectPlan& b) {
    const auto terms = [](const kernels::EmitterPlan& plan) {
        return std::tuple(plan.substeps, plan.values.drag.rate, kernels::unpack(plan.values.acceleration));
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
    const std::uint32_t row = vacant_.front();
    parameters_.reset(row);
    std::ranges::pop_heap(vacant_, std::greater());
    vacant_.pop_back();
    rows_taken_ = std::max(rows_taken_, row + 1);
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
    if (players_[row].last_births > orders_->step) {
        std::erase_if(requests_, [&](const auto& request) { return request.second.row == row; });
        players_[row].last_births = orders_->step;
    }
    players_[row].stop = never;
    players_[row].request_seek(seconds);
}

void Troupe::request_births(std::uint32_t emitter, const Spawn& order) {
    if (order.count == 0) return;
    requests_.emplace_back(emitter, order);
    players_[order.row].finished = false;
    players_[order.row].last_births = orders_->step + 1;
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
        for (Player& player : players_) player.finished &= !is_emitting(player);
        ending_.clear();
        pools_->replan();
        return {};
    }
    const double tick = orders_->plan.tick;
    for (Player& player : players_) {
        if (!player.seek) player.request_seek(static_cast<double>(player.time + player.owed) * tick);
        if (player.stop != never) player.stop = to_ticks(static_cast<double>(player.stop) * tick, plan.tick);
        player.first_step = 1;
        player.last_births = 0;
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

bool Troupe::is_emitting(const Player& player) const {
    return player.time < std::min(player.stop, schedule_->timetable().end);
}

void Troupe::vacate(std::uint32_t row) {
    players_[row].state = Player::State::vacant;
    vacant_.push_back(row);
    std::ranges::push_heap(vacant_, std::greater());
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
    if (size() == 0) pools_->poll();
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
    for (std::size_t row = 0; row < orders_->rows_in_use; ++row) {
        if (players_[row].state == Player::State::vacant) continue;
        sum = sum + orders_->rows[row].position;
        ++count;
    }
    return sum * (1 / std::max(count, 1.0f));
}

}  // namespace mote::world
