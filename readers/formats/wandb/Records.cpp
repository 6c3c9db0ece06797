#include "readers/formats/wandb/Records.h"

#include "model/core/Limits.h"

namespace tensorscope::wandb {
namespace {

/// The object that the item's last key is a member of.
Json& parentOf(Json& tree, const Item& item)
{
    Json* parent = &tree;
    for (std::size_t level = 0;; ++level) {
        if (!parent->is_object())
            *parent = Json::object();
        if (level + 1 == item.path.size())
            return *parent;
        parent = &(*parent)[std::string(item.path[level])];
    }
}

} // namespace

void Item::read(std::string_view message)
{
    enum { Key = 1, NestedKey = 2, Value = 16 };
    path.clear();
    json = "null";
    std::string_view key;
    for (wire::FieldReader field(message); field.next();) {
        if (field.number == Key)
            key = field.bytes;
        else if (field.number == NestedKey)
            path.push_back(field.bytes);
        else if (field.number == Value)
            json = field.bytes;
    }
    if (path.empty())
        path.push_back(key);
    if (path.size() > limits::nesting)
        throw Error(Text::tr("a key is nested past the limit of %1 levels").arg(limits::nesting));
}

void setItems(Json& tree, std::string_view message, std::uint64_t field)
{
    Item item;
    for (wire::FieldReader reader(message); reader.next();) {
        if (reader.number != field)
            continue;
        item.read(reader.bytes);
        parentOf(tree, item)[std::string(item.path.back())] = parseJson(item.json);
    }
}

void applyChanges(Json& tree, std::string_view message)
{
    enum { Update = 1, Remove = 2 };
    setItems(tree, message, Update);
    Item item;
    for (wire::FieldReader field(message); field.next();) {
        if (field.number != Remove)
            continue;
        item.read(field.bytes);
        parentOf(tree, item).erase(std::string(item.path.back()));
    }
}

} // namespace tensorscope::wandb
