#include "readers/formats/tensorflow/events/EventDecoder.h"

#include "readers/formats/tensorflow/events/EventValues.h"
#include "readers/formats/tensorflow/proto/event.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"

namespace tensorscope::tf {
namespace {

// A field's number and wire type, as the byte that comes before it.
constexpr char wallTimeKey = 0x09;
constexpr char stepKey = 0x10;
constexpr char summaryKey = 0x2a;
constexpr char valueKey = 0x0a;
constexpr char tagKey = 0x0a;

/// A tag whose encoding keeps changing is not worth learning.
constexpr int mostLayouts = 8;

/// Takes a varint of up to `longest` bytes from the front.
bool takeVarint(std::string_view& bytes, std::size_t longest, std::uint64_t& value)
{
    value = 0;
    for (std::size_t index = 0; index < std::min(longest, bytes.size()); ++index) {
        value |= std::uint64_t(bytes[index] & 0x7f) << (7 * index);
        if ((bytes[index] & 0x80) == 0) {
            bytes.remove_prefix(index + 1);
            return true;
        }
    }
    return false;
}

/// Takes a length-delimited field with this key from the front.
bool takeField(std::string_view& bytes, char key, std::string_view& body)
{
    if (bytes.size() < 2 || bytes[0] != key)
        return false;
    std::uint64_t size = std::uint8_t(bytes[1]);
    bytes.remove_prefix(size < 0x80 ? 2 : 1);
    if ((size >= 0x80 && !takeVarint(bytes, 4, size)) || size > bytes.size())
        return false;
    body = {bytes.data(), size};
    bytes.remove_prefix(size);
    return true;
}

/// Lightning logs -1 at step 0 whenever it starts, only to make TensorBoard show the hyperparameters.
Series withoutPlaceholders(const Series& hpMetric)
{
    SeriesBuilder kept;
    for (const auto& chunk : hpMetric.chunks()) {
        const bool isFloat = std::holds_alternative<std::vector<float>>(chunk->values->storage());
        for (std::size_t index = 0; index < chunk->size(); ++index) {
            const Step step = chunk->steps->integerAt(index);
            const double value = chunk->values->at(index);
            if (step == 0 && value == -1)
                continue;
            if (isFloat)
                kept.append(step, chunk->wallTimes->at(index), float(value));
            else
                kept.append(step, chunk->wallTimes->at(index), value);
        }
    }
    return kept.series();
}

} // namespace

EventDecoder::EventDecoder(Location location, Route route)
    : m_location(std::move(location))
    , m_route(route)
    , m_values(eventValueSource(m_location))
{
}

void EventDecoder::addValue(std::string_view encoded, const Place& place)
{
    Tag* const expected = m_lastTag ? m_lastTag->successor : nullptr;
    if (expected && expected->layout.fits(encoded)) [[likely]] {
        expected->layout.append(encoded, place.step, place.wallTime, expected->scalars);
        m_lastTag = expected;
    } else {
        addUnexpectedValue(encoded, place);
    }
}

/// Handles an event that is a time, a step and a summary, in that order, as every writer's are.
bool EventDecoder::decodeDirectly(std::int64_t offset, std::string_view payload)
{
    constexpr std::size_t timeBytes = 1 + sizeof(double);
    if (payload.size() <= timeBytes || payload[0] != wallTimeKey)
        return false;
    const auto wallTime = loadUnaligned<double>(payload.data() + 1);
    payload.remove_prefix(timeBytes);
    std::uint64_t step = 0;
    if (payload[0] == stepKey) {
        payload.remove_prefix(1);
        if (!takeVarint(payload, 9, step))
            return false;
    }

    std::string_view summary;
    std::string_view value;
    if (!takeField(payload, summaryKey, summary) || !payload.empty() || !takeField(summary, valueKey, value))
        return false;
    // Nothing is added until all of the event is known to be in this form.
    for (std::string_view rest = summary, later; !rest.empty();) {
        if (!takeField(rest, valueKey, later))
            return false;
    }
    std::uint32_t item = 0;
    do
        addValue(value, {offset, item++, Step(step), wallTime});
    while (takeField(summary, valueKey, value));
    return true;
}

/// Thousands of tags do not fit in the cache, and each point would wait for its tag's memory. This runs ahead
/// of the records, along the order in which the tags came last time, and asks for that memory early.
class EventDecoder::Lookahead {
public:
    Lookahead(const Tag* current, std::size_t tagCount)
    {
        constexpr std::size_t fewTags = 256;
        constexpr int distance = 6;
        if (tagCount <= fewTags)
            return;
        m_near = later(current, distance);
        m_far = later(m_near, distance);
    }

    void advance()
    {
        constexpr std::size_t cacheLineBytes = 64;
        // A point touches only the start of a tag.
        constexpr std::size_t busyBytes = 3 * cacheLineBytes;
        if (!m_far || !m_far->successor)
            return;
        m_far = m_far->successor;
        for (std::size_t offset = 0; offset < busyBytes; offset += cacheLineBytes)
            __builtin_prefetch(reinterpret_cast<const char*>(m_far) + offset);
        m_near = m_near->successor;
        m_near->layout.prefetch();
        m_near->scalars.prefetch();
    }

private:
    static const Tag* later(const Tag* tag, int count)
    {
        for (; tag && count > 0; --count)
            tag = tag->successor;
        return tag;
    }

    const Tag* m_near = nullptr;
    const Tag* m_far = nullptr;
};

/// Takes records for as long as each is one scalar, of the tag that is expected next, and gives their length.
/// Nearly all of a long log goes through here, so it compares and does not parse:
///
///     09 time | 10 step | 2a size + 2 | 0a size | a value that fits the tag's layout
[[gnu::flatten]] std::size_t EventDecoder::decodeExpected(std::string_view records)
{
    constexpr std::size_t stepOffset = 10;
    constexpr std::size_t wrapperBytes = 4;
    const char* record = records.data();
    Tag* last = m_lastTag;
    std::uint64_t step = 0;
    std::uint64_t lastStepCode = 0;
    Lookahead lookahead(last, m_tags.size());
    while (record != records.data() + records.size() && last && last->successor) {
        Tag& tag = *last->successor;
        const char* const payload = record + recordHeaderBytes;
        const auto length = loadUnaligned<std::uint64_t>(record);
        const std::size_t size = tag.layout.size();
        const std::size_t stepBytes = length - stepOffset - wrapperBytes - size;
        if (stepBytes - 1 >= 7 || size + 2 >= 0x80)
            break;
        const std::string_view value(payload + length - size, size);
        const std::size_t wrapper = summaryKey | (size + 2) << 8 | valueKey << 16 | size << 24;
        if (payload[0] != wallTimeKey || payload[stepOffset - 1] != stepKey
            || loadUnaligned<std::uint32_t>(value.data() - wrapperBytes) != wrapper
            || !tag.layout.fits(value))
            break;

        // The step's bytes with their count. Consecutive records mostly share them.
        const std::uint64_t stepCode =
            loadUnaligned<std::uint64_t>(payload + stepOffset) << (64 - 8 * stepBytes) | stepBytes;
        if (stepCode != lastStepCode) {
            std::string_view encoded(payload + stepOffset, stepBytes);
            if (!takeVarint(encoded, stepBytes, step) || !encoded.empty())
                break;
            lastStepCode = stepCode;
        }
        tag.layout.append(value, Step(step), loadUnaligned<double>(payload + 1), tag.scalars);
        lookahead.advance();
        last = &tag;
        record += length + recordFramingBytes;
    }
    m_lastTag = last;
    return record - records.data();
}

void EventDecoder::decode(RecordBatch batch)
{
    const bool isDirect = m_route == Route::Direct;
    while (!batch.bytes.empty()) {
        const std::int64_t offset = batch.offset;
        const std::string_view payload = batch.takePayload();
        if (!isDirect || !decodeDirectly(offset, payload))
            decodeEvent(offset, payload);
        if (isDirect)
            batch.skip(decodeExpected(batch.bytes));
    }
}

void EventDecoder::decodeEvent(std::int64_t offset, std::string_view payload)
{
    pb::Event event;
    const Result<bool> isEvent = attempt([&] { return tryParse(payload, event); });
    if (!isEvent.value_or(false)) {
        const QString cause = isEvent ? Text::tr("a record is no event") : isEvent.error().cause();
        return m_damage.note(offset, std::ssize(payload), cause);
    }
    Place place{offset, 0, event.step(), event.wall_time()};
    if (event.has_graph_def() || event.has_meta_graph_def())
        addGraph("graph", place);
    for (const std::string& value : event.summary().value()) {
        addValue(value, place);
        ++place.item;
    }
}

void EventDecoder::addUnexpectedValue(std::string_view encoded, const Place& place)
{
    std::string_view rest = encoded;
    std::string_view name;
    const auto found = takeField(rest, tagKey, name) ? m_tags.find(name) : m_tags.end();
    if (found != m_tags.end() && found->second.layout.fits(encoded)) {
        found->second.layout.append(encoded, place.step, place.wallTime, found->second.scalars);
        follow(found->second);
    } else if (const auto decoded = attempt([&] { decodeValue(encoded, place); }); !decoded) {
        m_damage.note(place.offset, std::ssize(encoded), decoded.error().cause());
    }
}

void EventDecoder::decodeValue(std::string_view encoded, const Place& place)
{
    pb::SummaryValue value;
    if (!tryParse(encoded, value))
        throw Error(Text::tr("a value cannot be decoded"));
    const std::string& name = tagOf(value);
    Tag& tag = m_tags[name];
    const Plugin plugin = resolvePlugin(tag, name, pluginOf(value));
    const std::optional<SeriesKind> kind = kindOf(value, plugin);
    if (kind == SeriesKind::Scalar) {
        const Number number = numberOf(value);
        std::visit([&](auto exact) { tag.scalars.append(place.step, place.wallTime, exact); }, number);
        if (m_route == Route::Direct && tag.layoutsLearnt < mostLayouts) {
            ++tag.layoutsLearnt;
            tag.layout = ScalarLayout::learn(encoded, plugin, number);
        }
        follow(tag);
    } else if (kind) {
        pointsToExtend(tag, *kind)
            .push_back({place.step, place.wallTime, m_values, place.offset, place.item});
    } else if (plugin == Plugin::HParams) {
        for (auto& [key, property] : hparamsOf(value))
            m_hparams[key] = std::move(property);
    } else if (plugin == Plugin::Trace) {
        addGraph(name.empty() ? "graph" : toText(name), place);
    }
}

void EventDecoder::follow(Tag& tag)
{
    if (m_lastTag)
        m_lastTag->successor = &tag;
    m_lastTag = &tag;
}

Plugin EventDecoder::resolvePlugin(Tag& tag, const std::string& name, Plugin named)
{
    if (named != Plugin::None && named != tag.plugin) {
        tag.plugin = named;
        tag.layout = {};
    }
    if (tag.plugin != Plugin::None)
        return tag.plugin;
    tag.reliedOnEarlierPlugin = true;
    return earlierPlugin(name);
}

Plugin EventDecoder::earlierPlugin(const std::string& name) const
{
    const auto found = m_earlierPlugins.find(name);
    return found == m_earlierPlugins.end() ? Plugin::None : found->second;
}

Plugin EventDecoder::currentPlugin(const std::string& name) const
{
    const auto found = m_tags.find(name);
    return found == m_tags.end() ? Plugin::None : found->second.plugin;
}

std::vector<LoggedPoint>& EventDecoder::pointsToExtend(Tag& tag, SeriesKind kind)
{
    auto& [growing, published] = tag.logged[kind];
    if (published)
        growing = std::exchange(published, nullptr)->points;
    return growing;
}

void EventDecoder::addGraph(const QString& name, const Place& place)
{
    auto scan = [location = m_location, place](const Task& task) {
        return loggedGraph(location, place.offset, place.item, task);
    };
    m_graphs[name] = {.path = m_location.path(),
                      .contents = std::make_shared<Lazy<Catalog>>(std::move(scan))};
}

/// Keras counts these in epochs, and the rest of the same file in batches.
StepUnit EventDecoder::unitOf(const std::string& name) const
{
    const bool isOfWeights =
        (name.ends_with("/histogram") || name.ends_with("/image")) && m_tags.contains("epoch_loss");
    return name.starts_with("epoch_") || isOfWeights ? StepUnit::Epochs : StepUnit::Iterations;
}

void EventDecoder::rest()
{
    for (auto& [name, tag] : m_tags) {
        tag.scalars.rest();
        for (auto& [kind, logged] : tag.logged) {
            if (!logged.published || logged.published->unit != unitOf(name)) {
                LoggedSeries series{kind, unitOf(name), std::move(pointsToExtend(tag, kind))};
                logged.published = std::make_shared<const LoggedSeries>(std::move(series));
            }
        }
    }
}

LogContents EventDecoder::contents() const
{
    LogContents contents;
    for (const auto& [name, tag] : m_tags) {
        const QString title = toText(name);
        Series series =
            name == "hp_metric" ? withoutPlaceholders(tag.scalars.series()) : tag.scalars.series();
        series.setUnit(unitOf(name));
        bool isTitleTaken = !series.isEmpty();
        if (isTitleTaken)
            contents.scalars[title].append(series);
        for (const auto& [kind, logged] : tag.logged) {
            const QString unique = isTitleTaken ? QString("%1 (%2)").arg(title, kindName(kind)) : title;
            contents.logged[unique] =
                logged.published
                    ? logged.published
                    : std::make_shared<const LoggedSeries>(LoggedSeries{kind, unitOf(name), logged.growing});
            isTitleTaken = true;
        }
    }
    contents.hparams = m_hparams;
    for (const auto& [name, checkpoint] : m_graphs)
        contents.parts.push_back({name, Part::Kind::Graph, {checkpoint}});
    return contents;
}

EventDecoder EventDecoder::fork() const
{
    EventDecoder later(m_location, m_route);
    later.m_values = m_values;
    for (const auto& [name, tag] : m_tags) {
        if (tag.plugin != Plugin::None)
            later.m_earlierPlugins[name] = tag.plugin;
    }
    return later;
}

bool EventDecoder::canAppend(const EventDecoder& later) const
{
    return std::ranges::all_of(later.m_tags, [&](const auto& entry) {
        return !entry.second.reliedOnEarlierPlugin
            || later.earlierPlugin(entry.first) == currentPlugin(entry.first);
    });
}

void EventDecoder::append(EventDecoder&& later)
{
    for (auto& [name, laterTag] : later.m_tags) {
        Tag& tag = m_tags[name];
        resolvePlugin(tag, name, laterTag.plugin);
        tag.scalars.append(std::move(laterTag.scalars));
        for (auto& [kind, logged] : laterTag.logged)
            std::ranges::move(logged.growing, std::back_inserter(pointsToExtend(tag, kind)));
    }
    for (auto& [key, property] : later.m_hparams)
        m_hparams[key] = std::move(property);
    for (auto& [name, checkpoint] : later.m_graphs)
        m_graphs[name] = std::move(checkpoint);
    m_damage.append(later.m_damage);
}

} // namespace tensorscope::tf
