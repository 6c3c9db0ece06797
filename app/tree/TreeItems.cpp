#include "app/tree/TreeItems.h"

#include "model/core/Numbers.h"
#include "model/run/RunState.h"
#include "model/run/SourceLabels.h"

namespace tensorscope {
namespace {

using Kind = TreeItem::Kind;
using Items = std::vector<TreeItem>;

/// Longer lists end in a note that says so, and the filter reaches the rest.
constexpr std::size_t longestList = 1000;

class ItemList {
public:
    bool isFull() const { return m_items.size() >= longestList; }

    template <class Make>
    void add(Make make)
    {
        if (isFull())
            ++m_leftOut;
        else
            m_items.push_back(make());
    }

    Items take()
    {
        if (m_leftOut > 0)
            m_items.push_back({.key = "more",
                               .text = Text::tr("%1 more; filter to find them").arg(groupedText(m_leftOut))});
        return std::move(m_items);
    }

private:
    Items m_items;
    std::int64_t m_leftOut = 0;
};

QString groupTitle(SeriesKind kind)
{
    const std::array titles{Text::tr("Curves"),    Text::tr("Histograms"), Text::tr("Images"),
                            Text::tr("Text"),      Text::tr("Audio"),      Text::tr("Tensors"),
                            Text::tr("PR curves"), Text::tr("Meshes")};
    return titles[std::size_t(kind)];
}

/// A filter's words may be spread over the run's name and the item's.
bool passes(const TreeInputs& inputs, const Run& run, const QString& name)
{
    return inputs.filter.isEmpty() || matchesFilter(name, inputs.filter)
        || matchesFilter(run.name, inputs.filter) || matchesFilter(run.name + '/' + name, inputs.filter);
}

template <class Visit>
void forEachTag(const Run& run, const TreeInputs& inputs, Visit visit)
{
    for (const auto& [tag, series] : run.scalars) {
        if (passes(inputs, run, tag))
            visit(tag, SeriesKind::Scalar, std::int64_t(series.size()));
    }
    for (const auto& [tag, series] : run.logged) {
        if (passes(inputs, run, tag))
            visit(tag, series->kind, std::ssize(series->points));
    }
}

Items tagItems(const TreeItem& group, const Run& run, const TreeInputs& inputs)
{
    ItemList list;
    forEachTag(run, inputs, [&](const QString& tag, SeriesKind kind, std::int64_t count) {
        if (kind != group.seriesKind)
            return;
        const TensorAddress address{group.address.source, run.name, {}, tag};
        list.add([&] { return TreeItem{Kind::Tag, tag, tag, groupedText(count), tag, address, kind}; });
    });
    return list.take();
}

/// The rows directly in a scope of that part.
Items scopeItems(const TensorAddress& part, const TensorScope& scope, const TreeInputs& inputs)
{
    constexpr std::size_t fewMatches = 100;
    const TensorAddress& sought = inputs.sought;
    const bool holdsSought = TensorAddress{sought.source, sought.run, sought.part} == part;
    std::vector<TensorScope> inner = innerScopes(scope);
    const bool opensAll =
        inner.size() == 1 || (!inputs.filter.isEmpty() && scope.tensors.size() <= fewMatches);

    ItemList list;
    for (TensorScope& each : inner) {
        list.add([&]() -> TreeItem {
            const TensorEntry& first = *each.tensors.front();
            if (each.tensors.size() == 1) {
                const QString name = first.name.isEmpty() ? part.part : first.name;
                const QString shape = shapeText(first.tensor.shape());
                const QString text = shownName(first).isEmpty() ? name : shownName(first).sliced(scope.end);
                const QString tip = name + '\n' + first.tensor.storedType() + ' ' + shape;
                return {Kind::Tensor, first.name, text,
                        shape,        tip,        {part.source, part.run, part.part, first.name}};
            }
            const QString name = shownName(first).first(each.end - 1);
            TreeItem item{Kind::Scope, name, name.sliced(scope.end), groupedText(std::ssize(each.tensors)),
                          name,        part};
            item.hasChildren = true;
            if (const QString prefix = shownName(first).first(each.end);
                first.name.startsWith(prefix) && (prefix.endsWith('/') || prefix.endsWith('.')))
                item.storedScope = prefix;
            item.opens =
                opensAll
                || (holdsSought && std::ranges::count(each.tensors, sought.name, &TensorEntry::name) > 0);
            item.scope = std::make_shared<TensorScope>(std::move(each));
            return item;
        });
    }
    return list.take();
}

Items tensorItems(const TensorAddress& owner, const Run& run, const Part& part, const TreeInputs& inputs)
{
    const auto catalog = inputs.catalogOf(part.nearest({}));
    if (!catalog)
        return {{.key = "reading", .text = Text::tr("Reading…")}};
    if (!*catalog)
        return {{.key = "error",
                 .text = catalog->error().cause(),
                 .tip = catalog->error().message(),
                 .isProblem = true}};

    TensorScope all;
    for (const TensorEntry& entry : (**catalog)->tensors) {
        if (inputs.filter.isEmpty() || passes(inputs, run, part.name + '/' + entry.name + ' ' + entry.label))
            all.tensors.push_back(&entry);
    }
    return scopeItems({owner.source, run.name, part.name}, all, inputs);
}

void append(Items& items, Items more)
{
    std::ranges::move(more, std::back_inserter(items));
}

Items runContents(const TensorAddress& address, const Source& source, const Run& run,
                  const TreeInputs& inputs)
{
    if (!source.isFolder && run.parts.size() == 1 && run.scalars.empty() && run.logged.empty())
        return tensorItems(address, run, run.parts.front(), inputs);

    std::map<SeriesKind, std::int64_t> tagCounts;
    forEachTag(run, inputs, [&](const QString&, SeriesKind kind, std::int64_t) { ++tagCounts[kind]; });
    Items items;
    for (const auto& [kind, count] : tagCounts)
        items.push_back(
            {Kind::Tags, kindName(kind), groupTitle(kind), groupedText(count), {}, address, kind, {}, true});

    const auto stepCount = std::ssize(savedSteps(run));
    if (stepCount > 1 && passes(inputs, run, {}))
        items.push_back(
            {Kind::Steps, {}, Text::tr("Checkpoints"), groupedText(stepCount), {}, address, {}, {}, true});

    ItemList parts;
    for (const Part& part : run.parts) {
        const TensorAddress partAddress{address.source, run.name, part.name};
        const bool isArray = part.kind == Part::Kind::Array;
        if (!passes(inputs, run, part.name) && (isArray || tensorItems(address, run, part, inputs).empty()))
            continue;
        parts.add([&] {
            const QString steps =
                part.checkpoints.size() > 1 ? Text::tr("%1 steps").arg(part.checkpoints.size()) : QString();
            TreeItem item{isArray ? Kind::Tensor : Kind::Part, part.name,  part.name, steps,
                          part.checkpoints.back().path,        partAddress};
            item.hasChildren = !isArray && part.kind != Part::Kind::Graph;
            return item;
        });
    }
    append(items, parts.take());
    return items;
}

bool runPasses(const Run& run, const TreeInputs& inputs)
{
    bool hasTag = false;
    forEachTag(run, inputs, [&](const QString&, SeriesKind, std::int64_t) { hasTag = true; });
    return hasTag || passes(inputs, run, {}) || !run.parts.empty();
}

/// Empty unless the user has renamed it.
QString labelOfRun(const TreeInputs& inputs, const RunAddress& run)
{
    const auto found = inputs.runLabels.find(run);
    return found == inputs.runLabels.end() ? QString() : found->second;
}

bool isOneRun(const Source& source)
{
    return source.runs.size() == 1 && source.runs.front()->name == ".";
}

Items sourceContents(const Source& source, const TreeInputs& inputs)
{
    const TensorAddress own{source.spec.name};
    Items items;
    if (isOneRun(source)) {
        items = runContents({source.spec.name, "."}, source, *source.runs.front(), inputs);
    } else {
        for (const RunPointer& run : source.runs) {
            const QString label = labelOfRun(inputs, {source.spec.name, run->name});
            if (!matchesFilter(label, inputs.filter) && !runPasses(*run, inputs))
                continue;
            items.push_back({.kind = Kind::Run,
                             .key = run->name,
                             .text = !label.isEmpty() ? label
                                   : run->name == "." ? source.spec.name
                                                      : run->name,
                             .tip = run->folder,
                             .address = {source.spec.name, run->name},
                             .hasChildren = true,
                             .hasCurves = !run->scalars.empty() || !run->logged.empty()});
        }
    }
    if (!source.problems.empty()) {
        items.push_back({.kind = Kind::Problems,
                         .text = Text::tr("Problems"),
                         .detail = QString::number(source.problems.size()),
                         .address = own,
                         .hasChildren = true,
                         .isProblem = true});
    }
    if (!source.passedOver.empty() && inputs.filter.isEmpty()) {
        items.push_back({.kind = Kind::PassedOver,
                         .text = Text::tr("Passed over"),
                         .detail = QString::number(source.passedOver.size()),
                         .tip = Text::tr("Not looked into. Double-click one to open it."),
                         .address = own,
                         .hasChildren = true});
    }
    return items;
}

Items noticeItems(Kind kind, const Source& source)
{
    ItemList list;
    if (kind == Kind::Problems) {
        for (const Error& problem : source.problems) {
            const QString text = problem.path().section('/', -1) + ": " + problem.cause();
            list.add(
                [&] { return TreeItem{.key = problem.message(), .text = text, .tip = problem.message()}; });
        }
        return list.take();
    }
    for (const PassedOver& item : source.passedOver) {
        const QString tip = item.path + '\n' + item.reason;
        list.add([&] {
            return TreeItem{Kind::Path, item.path, item.path.section('/', -1), item.reason, tip};
        });
    }
    return list.take();
}

Items stepItems(const TreeItem& parent, const Run& run)
{
    Items items;
    const StepUnit unit = run.parts.empty() ? StepUnit::Iterations : run.mainPart()->checkpoints.front().unit;
    for (const Step step : savedSteps(run))
        items.push_back({.kind = Kind::Checkpoint,
                         .key = QString::number(step),
                         .text = stepText(step, unit),
                         .address = parent.address,
                         .step = step});
    return items;
}

} // namespace

Items sourceItems(const TreeInputs& inputs)
{
    Items items;
    const QStringList labels = sourceLabels(inputs.snapshot);
    for (const SourcePointer& source : inputs.snapshot.sources) {
        const SourceSpec& spec = source->spec;
        TreeItem item{
            .kind = Kind::Source, .key = spec.name, .text = labels[std::ssize(items)], .tip = spec.path};
        item.address = {spec.name, isOneRun(*source) ? "." : ""};
        if (const QString label = labelOfRun(inputs, item.address.runAddress()); !label.isEmpty())
            item.text = label;
        item.hasChildren = !source->runs.empty() || !source->problems.empty() || !source->passedOver.empty();
        item.hasCurves = isOneRun(*source) && !source->runs.front()->scalars.empty();
        item.isProblem = source->failure.has_value();
        if (source->failure) {
            item.detail = Text::tr("not read");
            item.tip = source->failure->message();
        } else if (source->isLoading) {
            item.detail = Text::tr("loading…");
        } else if (source->runs.size() != 1) {
            item.detail = source->runs.empty()
                            ? Text::tr("empty")
                            : Text::tr("%1 runs").arg(groupedText(std::ssize(source->runs)));
        }
        items.push_back(std::move(item));
    }
    return items;
}

Items childItems(const TreeItem& parent, const TreeInputs& inputs)
{
    const SourcePointer source = inputs.snapshot.findSource(parent.address.source);
    if (!source)
        return {};
    if (parent.kind == Kind::Scope)
        return scopeItems(parent.address, *parent.scope, inputs);
    if (parent.kind == Kind::Source)
        return sourceContents(*source, inputs);
    if (parent.kind == Kind::Problems || parent.kind == Kind::PassedOver)
        return noticeItems(parent.kind, *source);

    const RunPointer run = source->findRun(parent.address.run);
    if (!run)
        return {};
    if (parent.kind == Kind::Run)
        return runContents(parent.address, *source, *run, inputs);
    if (parent.kind == Kind::Tags)
        return tagItems(parent, *run, inputs);
    if (parent.kind == Kind::Steps)
        return stepItems(parent, *run);
    const Part* part = run->findPart(parent.address.part);
    return part && parent.kind == Kind::Part ? tensorItems(parent.address, *run, *part, inputs) : Items();
}

} // namespace tensorscope
