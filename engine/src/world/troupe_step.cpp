// A troupe's part in a step: moving the clocks on and giving the back end its orders.
//
// Mostly a step is one round of orders. A long one is taken in pieces where that matters: so that a capacity
// sees deaths between the births, as it does in play, and so that no shader runs for minutes.

#include <algorithm>
#include <cmath>

#include "world/troupe.hpp"

namespace mote::world {

using kernels::Row;

namespace {

/// Below this scale, a metre brings no more births, or an instance that shrinks away would flood the world.
constexpr float least_scale_by_distance = 0.1f;

/// Whole ticks. The remainder carries over, so a clock never drifts from the sum of its steps.
Tick take_ticks(double ticks, double& remainder) {
    const double whole = std::floor(ticks + remainder + 0.5);
    remainder += ticks - whole;
    return static_cast<Tick>(whole);
}

std::int32_t at_most_longest(Tick span) {
    return static_cast<std::int32_t>(std::min<Tick>(span, kernels::longest_span));
}

float per_tick(Tick span) {
    return span > 0 ? 1 / static_cast<float>(span) : 0;
}

bool is_plain(const kernels::Style& style) {
    return style.size == 1 && kernels::unpack(style.tint) == Color{1};
}

}  // namespace

/// Has particles set out anew: those of all instances, or of those whose next pose bends their paths.
Result<> Troupe::rebase(bool all) {
    const std::span rows = std::span(orders_->rows).first(orders_->rows_in_use);
    bool any = false;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        Row& row = rows[index];
        const bool asks = all || bends_paths(row.scale, row.rotation, players_[index].pose);
        if (!asks || row.lag == 0 || (row.flags & Row::vacant) != 0) continue;
        row.flags |= Row::rebased;
        any = true;
    }
    Result<> rebased = any ? pools_->rebase() : Result<>();
    for (Row& row : rows) {
        if ((row.flags & Row::rebased) != 0) row.lag = 0;
        row.flags &= ~Row::rebased;
    }
    return rebased;
}

Result<> Troupe::begin_step(double dt, const Environment& environment) {
    // Among the host's forces and colliders no path has a closed form, so the columns stay up to date.
    const bool was_lagging = std::exchange(lagging_, !environment.has_host_fields());
    const bool all = was_lagging && !lagging_;
    Result<> rebased = std::exchange(reposed_, false) || all ? rebase(all) : Result<>();

    Orders& orders = *orders_;
    const kernels::EffectPlan& plan = orders.plan;
    step_ = {.ticks = take_ticks(dt / plan.tick, remainder_)};
    if (const Tick piece = to_ticks(8, plan.tick); (plan.substeps || !lagging_) && plan.horizon > piece) {
        step_.piece = step_.longest_whole = piece;
    }
    if (plan.capacities) {
        step_.piece = std::min(step_.piece, std::max<Tick>(to_ticks(1.0 / 30, plan.tick), plan.horizon / 64));
        step_.longest_whole = std::max(step_.piece, to_ticks(0.1, plan.tick));
    }

    // The tables never shrink, because a block's idle slots may still name any row.
    step_.grown = orders.rows.size() != players_.size();
    orders.rows.resize(players_.size(),
                       {.scale = 1, .rotation = {0, 0, 0, 1}, .axes = kernels::Basis<float>::identity()});
    for (auto& styles : orders.styles) styles.resize(players_.size(), {.size = 1, .tint = {1, 1, 1, 1}});
    while (rows_taken_ > 0 && players_[rows_taken_ - 1].state == Player::State::vacant) --rows_taken_;
    orders.rows_in_use = rows_taken_;
    return rebased;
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

/// Deals with a player's requests and modes, and says how many ticks of its own lie ahead of it.
Troupe::Outset Troupe::attend(std::uint32_t row) {
    Player& player = players_[row];
    const Timetable& timetable = schedule_->timetable();
    const bool asked_for_births = player.last_births == orders_->step;
    Outset outset;
    player.ahead = player.paused
                       ? 0
                       : take_ticks(static_cast<double>(step_.ticks) * player.time_scale, player.remainder);
    if (player.seek) {
        // A new instance has nothing to clear, and so has the same span as the others.
        outset = {.empty = true, .cleared = player.first_step != orders_->step};
        const Tick target = to_ticks(*std::exchange(player.seek, {}), timetable.tick);
        player.time = step_.piece != never ? timetable.start : target;
        player.ahead += target - player.time;
        if (outset.cleared || target != 0 || player.time != 0) player.landing = player.pose;
        player.owed = 0;
        player.last_births = orders_->step;
        orders_->rows[row].serial = player.serial;
        orders_->rows[row].lag = kernels::longest_span;
        restyle(row, true);
    } else if (player.restyle) {
        restyle(row, false);
    }

    const Tick horizon = orders_->plan.horizon;
    const bool is_over = player.time + player.owed > std::min(player.stop, timetable.end) + horizon;
    if (player.asleep && !is_over && !asked_for_births) {
        // By now its particles would all have gone, so they need not take up room.
        outset.cleared |= player.owed <= horizon && player.owed + player.ahead > horizon;
        player.owed += std::exchange(player.ahead, 0);
    } else if (player.owed != 0) {
        outset.empty |= player.owed > horizon;
        player.ahead += std::exchange(player.owed, 0);
        player.landing = player.pose;
    }
    if (player.landing) move_row(orders_->rows[row], *std::exchange(player.landing, {}));
    player.attention = player.paused || player.asleep || player.time_scale != 1;
    return outset;
}

/// Moves a row over the next piece of a long step, and returns that piece.
Tick Troupe::take_piece(const Player& player, Row& row, bool empty) const {
    // Once the particles from before the step have gone, all but the last horizon can be skipped.
    const Tick horizon = orders_->plan.horizon;
    const bool skips =
        (empty || step_.rounds * step_.piece >= horizon) && player.ahead > horizon + step_.piece;
    const Tick span = skips ? player.ahead - horizon : step_.piece;
    move_row(row, part_way(row, player.pose, static_cast<float>(span) / static_cast<float>(player.ahead)));
    return span;
}

void Troupe::schedule(std::uint32_t index, Tick span) {
    Player& player = players_[index];
    const Row& row = orders_->rows[index];
    const Timetable& timetable = schedule_->timetable();
    const Window window{player.time, std::min(player.time, player.stop), player.ahead};
    if (player.due <= window.until) player.due = schedule_->play(index, window);
    if (timetable.by_distance && (row.flags & Row::moving) != 0 &&
        player.time - span < std::min(window.until, timetable.end)) {
        schedule_->travel(index, length(row.moved) / std::max(row.scale, least_scale_by_distance), span,
                          window);
    }
    if (schedule_->has_queued()) player.last_births = orders_->step;
}

void Troupe::schedule_requests() {
    for (const auto& [emitter, order] : requests_) {
        Player& player = players_[order.row];
        // A seek or a night's sleep is not part of the step that the births were asked for.
        const auto span = static_cast<Tick>(static_cast<double>(step_.ticks) * player.time_scale);
        schedule_->place(emitter, order, player.paused ? 0 : span, player.time);
        if (schedule_->has_queued()) player.last_births = orders_->step;
    }
    requests_.clear();
}

void Troupe::give_orders(const Environment& environment) {
    Orders& orders = *orders_;
    ++orders.step;
    orders.restyled = std::exchange(step_.grown, false);
    orders.most_ticks = 0;
    orders.row_flags = 0;
    schedule_->begin_step(environment);
    ending_.clear();
    step_.done = true;

    const float usual_per_tick = per_tick(step_.ticks);
    const Timetable& timetable = schedule_->timetable();
    for (std::uint32_t index = 0; index < orders.rows_in_use; ++index) {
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
        Outset outset;
        if (step_.rounds == 0 && player.attention) {
            outset = attend(index);
        } else if (step_.rounds == 0) {
            player.ahead = step_.ticks;
        }
        Tick span = player.ahead;
        if (span > step_.longest_whole) {
            span = take_piece(player, row, outset.empty);
            step_.done = false;
        } else {
            move_row(row, player.pose);
        }
        player.ahead -= span;
        player.time += span;
        row.span = outset.cleared ? Row::cleared : at_most_longest(span);
        row.lag = lagging_ ? at_most_longest(row.lag + span) : 0;
        row.per_tick = span == step_.ticks ? usual_per_tick : per_tick(span);
        row.time = kernels::split(player.time);
        orders.row_flags |= row.flags;
        orders.most_ticks = std::max(orders.most_ticks, row.span);

        if (player.due <= player.time || timetable.by_distance) schedule(index, span);
        if (!player.finished && !is_emitting(player)) ending_.push_back(index);
    }
    ++step_.rounds;
    if (step_.done) schedule_requests();
    if (orders.restyled) {
        orders.styled = !std::ranges::all_of(orders.styles, [&](const auto& styles) {
            return std::ranges::all_of(std::span(styles).first(orders.rows_in_use), is_plain);
        });
    }
}

}  // namespace mote::world
