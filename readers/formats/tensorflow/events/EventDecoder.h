#pragma once

#include "readers/Format.h"
#include "readers/formats/tensorflow/events/ScalarLayout.h"
#include "readers/formats/tensorflow/wire/RecordScanner.h"

#include <unordered_map>

namespace tensorscope::tf {

/// Turns the records of one stretch of an event file into series, hyperparameters and graphs.
class EventDecoder {
public:
    /// Both give the same result; the second exists to prove that.
    enum class Route { Direct, ProtobufOnly };

    explicit EventDecoder(Location location, Route route = Route::Direct);

    void decode(RecordBatch batch);
    /// Frees the room kept for further points. Until there are more, contents() then copies none.
    void rest();
    /// Without problems: those are in damage().
    LogContents contents() const;
    const Damage& damage() const { return m_damage; }
    std::int64_t tagCount() const { return std::ssize(m_tags); }

    /// For a later stretch, to be read on another thread. It knows the plugins named so far.
    EventDecoder fork() const;
    /// False if this one has since learnt something that would have changed what `later` made of its records.
    bool canAppend(const EventDecoder& later) const;
    void append(EventDecoder&& later);

private:
    /// The points are in one or the other.
    struct LoggedPoints {
        std::vector<LoggedPoint> growing;
        std::shared_ptr<const LoggedSeries> published;
    };

    struct Tag {
        /// The tag whose scalar came next last time. Training loops write theirs in a fixed order.
        Tag* successor = nullptr;
        ScalarLayout layout;
        SeriesBuilder scalars;
        int layoutsLearnt = 0;
        Plugin plugin = Plugin::None;
        /// Whether a value took its plugin from the stretch before, or from the lack of one there.
        bool reliedOnEarlierPlugin = false;
        std::map<SeriesKind, LoggedPoints> logged;
    };

    struct NameHash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    template <class T>
    using ByName = std::unordered_map<std::string, T, NameHash, std::equal_to<>>;

    struct Place {
        std::int64_t offset;
        std::uint32_t item;
        Step step;
        double wallTime;
    };

    class Lookahead;

    std::size_t decodeExpected(std::string_view records);
    bool decodeDirectly(std::int64_t offset, std::string_view payload);
    void decodeEvent(std::int64_t offset, std::string_view payload);
    void addValue(std::string_view encoded, const Place& place);
    void addUnexpectedValue(std::string_view encoded, const Place& place);
    void decodeValue(std::string_view encoded, const Place& place);
    void follow(Tag& tag);
    Plugin resolvePlugin(Tag& tag, const std::string& name, Plugin named);
    Plugin earlierPlugin(const std::string& name) const;
    Plugin currentPlugin(const std::string& name) const;
    static std::vector<LoggedPoint>& pointsToExtend(Tag& tag, SeriesKind kind);
    StepUnit unitOf(const std::string& name) const;
    void addGraph(const QString& name, const Place& place);

    Location m_location;
    Route m_route;
    std::shared_ptr<const LoggedValueSource> m_values;
    /// Its elements never move, so they may point at each other.
    ByName<Tag> m_tags;
    Tag* m_lastTag = nullptr;
    ByName<Plugin> m_earlierPlugins;
    Properties m_hparams;
    std::map<QString, Checkpoint> m_graphs;
    Damage m_damage;
};

} // namespace tensorscope::tf
