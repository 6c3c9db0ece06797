#include "readers/formats/ranks/DistributedMetadata.h"

#include "model/core/Numbers.h"
#include "readers/formats/python/PickledArray.h"
#include "readers/formats/python/PlainValues.h"

#include <QSet>

#include <deque>

namespace tensorscope::dcp {
namespace {

Error damagedMetadata()
{
    return Error(Text::tr("it is damaged, or does not describe a distributed checkpoint"));
}

const pickle::Value& attribute(const pickle::Value& value, QStringView name)
{
    if (!value.object())
        throw damagedMetadata();
    return value.object()->stateOrNone().entry(name);
}

std::span<const std::pair<pickle::Value*, pickle::Value*>> pairsOf(const pickle::Value& dict)
{
    if (!dict.object())
        throw damagedMetadata();
    return dict.object()->entries;
}

/// There are three small objects for each chunk of each tensor, so each is turned into a record as soon as
/// it has been read.
class MetadataReader {
public:
    std::vector<Item> read(const ByteRange& bytes, const Task& task)
    {
        const pickle::Pickle pickle = pickle::readCondensed(
            bytes, [this](const pickle::Object& object) { return condense(object); }, task);
        for (const auto& [key, extent] : pairsOf(attribute(*pickle.root, u"storage_data"))) {
            const auto& [name, offsets] = record(m_indexes, *key);
            m_extentsByName[name][offsets] = &record(m_extents, *extent);
        }
        QHash<QString, const pickle::Value*> keysByName;
        if (const pickle::Value& plan = attribute(*pickle.root, u"planner_data"); plan.object()) {
            for (const auto& [name, keys] : pairsOf(plan))
                keysByName.insert(name->text(), keys);
        }

        std::vector<Item> items;
        for (const auto& [name, description] : pairsOf(attribute(*pickle.root, u"state_dict_metadata"))) {
            task.throwIfStopped();
            Item& item = items.emplace_back(itemOf(name->text(), *description));
            if (const pickle::Value* keys = keysByName.value(name->text())) {
                for (const pickle::Value* key : keys->items()) {
                    item.keys << keyText(*key);
                    spend(1 + item.keys.back().size() / 16);
                }
            }
            if (item.keys.isEmpty())
                item.keys << name->text();
        }
        return items;
    }

private:
    /// A list that many tensors share is gone through for each.
    void spend(std::int64_t values)
    {
        m_spent += values;
        if (m_spent > limits::expandedValues)
            throw Error(Text::tr("the pickle expands past the limit of %1 values")
                            .arg(groupedText(limits::expandedValues)));
    }

    template <class Record>
    static const Record& record(const std::deque<Record>& records, const pickle::Value& number)
    {
        if (number.integer() < 0 || number.integer() >= std::ssize(records))
            throw damagedMetadata();
        return records[number.integer()];
    }

    QString shared(const QString& text) { return *m_texts.insert(text); }

    std::optional<std::int64_t> condense(const pickle::Object& object)
    {
        const pickle::Value& state = object.stateOrNone();
        if (object.type.endsWith(u".ChunkStorageMetadata")) {
            const Shape offsets = pickledShape(state.entry(u"offsets"));
            const Shape sizes = pickledShape(state.entry(u"sizes"));
            if (offsets.size() != sizes.size())
                throw damagedMetadata();
            spend(std::ssize(sizes) / 2);
            Region& box = m_boxes.emplace_back(sizes.size());
            for (std::size_t axis = 0; axis < sizes.size(); ++axis)
                box[axis] = {offsets[axis], sizes[axis]};
            return std::ssize(m_boxes) - 1;
        }
        if (object.type.endsWith(u".MetadataIndex")) {
            m_indexes.emplace_back(shared(state.entry(u"fqn").text()), pickledShape(state.entry(u"offset")));
            spend(1 + std::ssize(m_indexes.back().second) / 4);
            return std::ssize(m_indexes) - 1;
        }
        if (!object.type.endsWith(u"._StorageInfo"))
            return std::nullopt;
        const pickle::Value& transforms = state.entry(u"transform_descriptors");
        const QString transform =
            transforms.items().size() > 1 ? keyText(transforms) : transforms.item(0).text();
        spend(1);
        m_extents.push_back({shared(state.entry(u"relative_path").text()),
                             elementCount({state.entry(u"offset").integer()}),
                             elementCount({state.entry(u"length").integer()}), shared(transform)});
        return std::ssize(m_extents) - 1;
    }

    Item itemOf(const QString& name, const pickle::Value& description)
    {
        spend(limits::valuesPerTensor + name.size() / 16);
        std::map<Shape, const Extent*> extents = m_extentsByName.take(name);
        Item item;
        const pickle::Value& properties = attribute(description, u"properties");
        if (!properties.object()) {
            if (!extents.empty())
                item.extents = {*extents.begin()->second};
            return item;
        }
        const pickle::Value& state = properties.object()->stateOrNone();
        item.dtype = (state.object() ? state.entry(u"dtype") : state.item(0)).text();
        if (item.dtype.isEmpty())
            throw damagedMetadata();
        item.shape = pickledShape(attribute(description, u"size"));
        for (const pickle::Value* chunk : attribute(description, u"chunks").items()) {
            spend(1);
            const Region& box = record(m_boxes, *chunk);
            if (elementCount(shapeOf(box)) == 0)
                continue;
            Shape offsets;
            std::ranges::transform(box, std::back_inserter(offsets), &AxisRange::start);
            // Each replica of a chunk may be listed, though only one was saved.
            if (const auto found = extents.extract(offsets)) {
                item.boxes.push_back(box);
                item.extents.push_back(*found.mapped());
            }
        }
        return item;
    }

    std::deque<Region> m_boxes;
    std::deque<std::pair<QString, Shape>> m_indexes;
    std::deque<Extent> m_extents;
    QHash<QString, std::map<Shape, const Extent*>> m_extentsByName;
    QSet<QString> m_texts;
    std::int64_t m_spent = 0;
};

} // namespace

std::vector<Item> readMetadata(const ByteRange& bytes, const Task& task)
{
    return withErrorPath(bytes.path(), [&] { return MetadataReader().read(bytes, task); });
}

} // namespace tensorscope::dcp
