#include "model/diagram/Diagram.h"

#include "model/core/Numbers.h"
#include "model/core/Sorting.h"

namespace tensorscope {
namespace {

constexpr std::size_t boxesAtAGlance = 24;
/// A search that would show more opens only the scopes around the chosen match.
constexpr std::size_t boxesForASearch = 60;

/// For each item, whether it is open if its parent is.
using Openness = std::vector<bool>;

std::size_t boxCount(const Outline& outline, const Openness& isOpen, int item)
{
    if (!isOpen[item])
        return 1;
    std::size_t count = 0;
    for (const int child : outline.items()[item].children)
        count += boxCount(outline, isOpen, child);
    return count;
}

/// Whole levels open together, so that equals look alike. A wrapper around most of the model always does.
Openness firstLook(const Outline& outline)
{
    const std::vector<OutlineItem>& items = outline.items();
    Openness isOpen(items.size());
    std::vector<int> level{outline.root()};
    while (!level.empty()) {
        Openness wider = isOpen;
        for (const int item : level)
            wider[item] = true;
        const auto isMinor = [&](int item) {
            return 4 * items[item].ops.size() < 3 * outline.flow().ops.size() || items[item].repeats > 0;
        };
        const bool hasRoom = boxCount(outline, isOpen, outline.root()) <= boxesAtAGlance / 4;
        if (boxCount(outline, wider, outline.root()) > boxesAtAGlance)
            std::erase_if(level, [&](int item) { return !hasRoom || isMinor(item); });

        std::vector<int> next;
        for (const int item : level) {
            isOpen[item] = true;
            std::ranges::copy_if(items[item].children, std::back_inserter(next), [&](int child) {
                return items[child].isGroup() && items[child].repeats == 0;
            });
        }
        level = std::move(next);
    }
    isOpen[outline.root()] = true;
    return isOpen;
}

void openAround(const Outline& outline, int item, Openness& isOpen)
{
    for (int group = outline.items()[item].parent; group >= 0; group = outline.items()[group].parent)
        isOpen[group] = true;
}

std::vector<int> itemsCalled(const Outline& outline, const QString& pattern)
{
    if (const std::optional<int> item = outline.find(pattern))
        return {*item};
    std::vector<int> found;
    for (int item = 0; item < outline.root(); ++item) {
        if (matchesPattern(outline.items()[item].path, pattern))
            found.push_back(item);
    }
    return found;
}

std::vector<int> matchesOf(const Outline& outline, const NodeFilter& search)
{
    std::vector<int> matches;
    const std::vector<Node>& nodes = outline.model().graph->nodes;
    for (std::size_t node = 0; search.isSearch() && node < nodes.size(); ++node) {
        const std::optional<std::size_t> host = outline.flow().hosts[node];
        if (host && !nodes[node].label().isEmpty() && fitsFilter(nodes[node], search))
            matches.push_back(int(*host));
    }
    sortDistinct(matches);
    return matches;
}

void addBoxes(const Outline& outline, const Openness& isOpen, int group, int frame, Diagram& diagram)
{
    for (const int item : outline.items()[group].children) {
        diagram.boxes.push_back({item, frame, isOpen[item]});
        if (isOpen[item])
            addBoxes(outline, isOpen, item, int(diagram.boxes.size()) - 1, diagram);
    }
}

void connectBoxes(const Outline& outline, Diagram& diagram)
{
    const std::vector<Flow::Op>& ops = outline.flow().ops;
    std::vector<int> boxOf(ops.size());
    // Inner boxes come later, and so have the last word.
    for (int box = 0; box < std::ssize(diagram.boxes); ++box) {
        for (const std::size_t op : outline.items()[diagram.boxes[box].item].ops)
            boxOf[op] = box;
    }
    for (const int match : diagram.matches)
        ++diagram.boxes[boxOf[match]].matches;

    std::map<std::pair<int, int>, Port> values;
    for (std::size_t op = 0; op < ops.size(); ++op) {
        for (const Port& input : ops[op].inputs) {
            if (boxOf[input.node] == boxOf[op])
                continue;
            Port& value = values.try_emplace({boxOf[input.node], boxOf[op]}, input).first->second;
            value = input.node > value.node ? input : value;
        }
    }
    for (const auto& [ends, value] : values)
        diagram.edges.push_back({ends.first, ends.second, value});
}

} // namespace

Diagram diagramOf(const Outline& outline, const GraphSpec& spec, const NodeFilter& search)
{
    Diagram diagram{.matches = matchesOf(outline, search)};
    const auto called = [&](const QString& name) {
        const std::optional<int> item = outline.find(name);
        if (!item && !name.isEmpty())
            diagram.unknown << name;
        return item;
    };

    Openness asked = firstLook(outline);
    for (const QString& pattern : spec.open) {
        const std::vector<int> items = itemsCalled(outline, pattern);
        if (items.empty())
            diagram.unknown << pattern;
        for (const int item : items) {
            asked[item] = outline.items()[item].isGroup();
            openAround(outline, item, asked);
        }
    }
    Openness searched = asked;
    for (const int match : diagram.matches)
        openAround(outline, match, searched);
    for (const QString& path : spec.closed) {
        const std::optional<int> item = called(path);
        if (!item)
            continue;
        // A module's last node may be called as the module is.
        const int group = outline.items()[*item].isGroup() ? *item : outline.items()[*item].parent;
        asked[group] = searched[group] = group == outline.root();
    }

    Openness isOpen = boxCount(outline, searched, outline.root()) <= boxesForASearch ? searched : asked;
    const std::optional<int> chosen = called(spec.node);
    if (chosen)
        openAround(outline, *chosen, isOpen);
    if (const std::size_t count = boxCount(outline, isOpen, outline.root()); count > Diagram::mostBoxes) {
        throw Error(Text::tr("%1 boxes are past the limit of %2 in one drawing; open fewer scopes")
                        .arg(groupedText(std::int64_t(count)), groupedText(Diagram::mostBoxes)));
    }

    addBoxes(outline, isOpen, outline.root(), -1, diagram);
    connectBoxes(outline, diagram);
    for (int index = 0; index < std::ssize(diagram.boxes); ++index) {
        const Diagram::Box& box = diagram.boxes[index];
        if (box.item == chosen)
            diagram.chosen = index;
        if (box.isOpen && !asked[box.item])
            diagram.revealed << outline.items()[box.item].path;
    }
    return diagram;
}

} // namespace tensorscope
