#include "model/diagram/Outline.h"

#include "model/core/Numbers.h"
#include "model/core/Sorting.h"
#include "model/diagram/FlowSubject.h"
#include "model/diagram/Folding.h"

#include <QSet>

#include <numeric>

namespace tensorscope {
namespace {

/// Scopes below this are not told apart, which bounds the recursion.
constexpr qsizetype deepestScope = 24;

/// Frameworks part a path with either.
QString slashed(QString path)
{
    return path.replace('.', '/').split('/', Qt::SkipEmptyParts).join('/');
}

QString titleWithin(const QString& scope, const Node& node)
{
    const QString name = node.label();
    const QString path = slashed(scope) + '/';
    const QString whole = slashed(QString(name).replace(':', '/'));
    if (!scope.isEmpty() && whole.startsWith(path))
        return name.right(whole.size() - path.size());
    return whole + '/' == path ? node.type : name.section('/', -1, -1, QString::SectionSkipEmpty);
}

/// Whether an exporter made up the name, as `Conv_1` or `node_add_7`, so that the scope's says more.
bool isMadeUp(const QString& title, const Node& node)
{
    return title.contains(node.type, Qt::CaseInsensitive)
        || !slashed(node.label()).startsWith(slashed(node.scope));
}

/// A list's items are called by their numbers, which say little alone.
QString withListName(const QStringList& segments, qsizetype depth, const QString& title)
{
    return depth > 0 && parseInteger(title) ? segments[depth - 1] + '.' + title : title;
}

} // namespace

Outline::Outline(ModelGraph model, const QString& function, bool showsAuxiliary, const Task& task)
    : m_model(std::move(model))
    , m_flow(flowOf(m_model, function, showsAuxiliary, task))
{
    addOps();
    task.throwIfStopped();
    OutlineItem root{.kind = OutlineItem::Kind::Scope, .ops = std::vector<std::size_t>(m_flow.ops.size())};
    std::iota(root.ops.begin(), root.ops.end(), 0);
    root.children = membersOf(root.ops, 0);
    m_items.push_back(std::move(root));
    nameItems();
}

void Outline::addOps()
{
    QSet<QString> scopes;
    for (const Flow::Op& op : m_flow.ops)
        scopes.insert(op.scope);

    QHash<QString, OpFamily> families;
    for (std::size_t index = 0; index < m_flow.ops.size(); ++index) {
        const Flow::Op& op = m_flow.ops[index];
        const Node& node = nodeOf(index);
        // A nested model's output is called as the scope of its layers is, and belongs with them.
        const QString scope =
            !node.label().isEmpty() && scopes.contains(node.label()) ? node.label() : op.scope;
        m_segments.push_back(scope.split('/', Qt::SkipEmptyParts).mid(0, deepestScope));
        if (!families.contains(node.type))
            families.insert(node.type, familyOf(node.type));
        const QStringList& segments = m_segments.back();
        m_items.push_back({.path = node.label(),
                           .title = withListName(segments, segments.size(), titleWithin(scope, node)),
                           .family = isInput(node) ? OpFamily::Input : families[node.type],
                           .ops = {index}});

        Shape sizes = node.shape.value_or(Shape());
        for (const std::size_t weight : op.weights)
            sizes.push_back(m_model.catalog->tensors[weight].tensor.size());
        std::sort(sizes.end() - std::ssize(op.weights), sizes.end());
        m_signatures.push_back(qHashRange(sizes.begin(), sizes.end(), qHash(node.type)));
    }
}

/// The ops' scopes agree above `depth`.
std::vector<int> Outline::membersOf(const std::vector<std::size_t>& ops, qsizetype depth)
{
    std::vector<std::vector<std::size_t>> groups;
    QHash<QString, std::size_t> positions;
    for (const std::size_t op : ops) {
        std::size_t position = groups.size();
        if (m_segments[op].size() > depth) {
            position = positions.value(m_segments[op][depth], position);
            positions.insert(m_segments[op][depth], position);
        }
        groups.resize(std::max(groups.size(), position + 1));
        groups[position].push_back(op);
    }

    std::vector<int> members;
    members.reserve(groups.size());
    for (const std::vector<std::size_t>& group : groups)
        members.push_back(m_segments[group.front()].size() > depth ? addScope(group, depth)
                                                                   : int(group.front()));
    return folded(members, m_items, m_flow, m_signatures);
}

int Outline::addScope(const std::vector<std::size_t>& ops, qsizetype depth)
{
    const QStringList& segments = m_segments[ops.front()];
    const QString path = segments.mid(0, depth + 1).join('/');
    const QString title = withListName(segments, depth, segments[depth]);
    std::vector<int> members = membersOf(ops, depth + 1);
    if (members.size() > 1) {
        m_items.push_back({.kind = OutlineItem::Kind::Scope,
                           .path = path,
                           .title = title,
                           .children = std::move(members),
                           .ops = ops});
        return int(m_items.size()) - 1;
    }
    // It is drawn as the one thing that it holds.
    OutlineItem& only = m_items[members.front()];
    if (!only.isGroup() && segments.size() == depth + 1 && isMadeUp(only.title, nodeOf(ops.front())))
        only.title = title;
    else if (!only.title.startsWith(title))
        only.title.prepend(title + '/');
    m_byName.insert(path, members.front());
    return members.front();
}

void Outline::nameItems()
{
    // Groups come last and are named first, as it is they that a spec lists.
    QHash<QString, int> uses;
    for (int index = root(); index >= 0; --index) {
        OutlineItem& item = m_items[index];
        for (const int child : item.children)
            m_items[child].parent = index;
        if (const int use = ++uses[item.path]; use > 1)
            item.path += '#' + QString::number(use);
        if (index != root())
            m_byName.insert(item.path, index);
    }
}

std::optional<int> Outline::find(const QString& name) const
{
    for (const QString& spelling : {name, slashed(name)}) {
        if (m_byName.contains(spelling))
            return m_byName[spelling];
    }
    const std::vector<Node>& nodes = m_model.graph->nodes;
    for (std::size_t node = 0; node < nodes.size() && !name.isEmpty(); ++node) {
        if (m_flow.hosts[node] && (nodes[node].name == name || nodes[node].outputNames.contains(name)))
            return int(*m_flow.hosts[node]);
    }
    return std::nullopt;
}

std::vector<std::size_t> Outline::weightsOf(int item) const
{
    std::vector<std::size_t> weights;
    for (const std::size_t op : m_items[item].ops)
        std::ranges::copy(m_flow.ops[op].weights, std::back_inserter(weights));
    sortDistinct(weights);
    return weights;
}

} // namespace tensorscope
