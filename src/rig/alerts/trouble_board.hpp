#pragma once

#include <list>

#include "rig/alerts/trouble.hpp"

namespace adit::rig::alerts {

/// How far a target has been told of the board.
struct Bookmark {
    Serial joined = 0;  ///< What had ended by then is none of its business.
    Serial told = 0;
};

/// The troubles that are open, and those that have ended but are recent or not yet told. A message is the
/// difference between the board and a bookmark, so a storm or a backlog needs no queue and becomes one
/// message.
class TroubleBoard {
public:
    static constexpr size_t capacity = 100;
    static constexpr size_t max_details = 6;
    static constexpr Duration least_settle = std::chrono::seconds(10);
    /// For this long after its end, a trouble that comes again is a relapse, and an event is no news.
    static constexpr Duration memory = std::chrono::hours(1);

    /// What is stored.
    struct Contents {
        std::list<Trouble> troubles;
        Serial serial = 0;
        Serial dropped = 0;  ///< The latest news for which there was no room.
    };

    struct News {
        struct Item {
            const Trouble* trouble;
            std::vector<std::string> texts;  ///< Of the details that are new; none if only its end is.
        };

        std::vector<Item> items;  ///< Those that are over come last.
        bool has_more = false;    ///< Some has been dropped.
        Instant first_at = Instant::max();
        Instant last_at = Instant::min();

        bool empty() const { return items.empty() && !has_more; }
    };

    void raise(const Alarm& alarm, Instant now);
    void release(uint64_t condition);

    // For the rig's latest trouble of this kind.
    void backdate(const std::string& kind, Instant began_at);
    void withdraw(const std::string& kind);

    /// Clears the troubles that are cured, and ends those that have stayed so.
    void observe(const Snapshot& rig, Instant now);

    /// Drops what has long ended, as far as all have been `told`.
    void forget(Serial told, Instant now);

    News news_for(const Bookmark& bookmark) const;

    /// Whether a trouble will be over by then, if nothing happens.
    bool ends_one_by(Instant time) const;
    bool has_open() const;

    Serial serial() const { return contents_.serial; }
    /// Counts the changes that are no news, and yet worth storing at the end of a run.
    uint64_t edits() const { return edits_; }

    const Contents& contents() const { return contents_; }
    void restore(Contents contents, Instant now);

private:
    Trouble* latest_about(const Matter& matter);
    Trouble* open(const Alarm& alarm, Instant now);
    void add_detail(Trouble& trouble, Detail detail, Instant now);
    Instant ends_at(const Trouble& trouble) const;

    Contents contents_;
    uint64_t edits_ = 0;
    Instant restored_at_ = Instant::min();
};

}  // namespace adit::rig::alerts
