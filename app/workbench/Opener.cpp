#include "app/workbench/Opener.h"

#include "model/compare/CompareSpec.h"
#include "model/compare/Distances.h"
#include "model/nerf/FieldKind.h"

namespace tensorscope {
namespace {

struct FirstView {
    QString page;
    TensorAddress selection;
    std::vector<TensorAddress> comparedWith;
};

bool hasCurves(const Run& run)
{
    const auto isSummary = [](const auto& item) {
        return item.second->kind != SeriesKind::Tensor && item.second->kind != SeriesKind::Mesh;
    };
    return !run.scalars.empty() || std::ranges::any_of(run.logged, isSummary);
}

QString pageForCatalog(const Catalog& catalog)
{
    if (looksLikeNerf(catalog))
        return pageName::density;
    if (catalog.model)
        return pageName::layers;
    const auto isParameter = [](const TensorEntry& entry) { return entry.isParameter(); };
    const bool isModel = catalog.tensors.size() > 2 && std::ranges::any_of(catalog.tensors, isParameter);
    return isModel ? pageName::layers : pageName::tensor;
}

std::optional<FirstView> firstViewOf(const SourcePointer& source, const Task& task)
{
    const Snapshot alone{{source}};
    const std::optional<TensorAddress> part = selectedPart(alone, {});
    for (const RunEntry& entry : alone.runs()) {
        if (hasCurves(*entry.run))
            return FirstView{pageName::curves,
                             part.value_or(TensorAddress{entry.address.source, entry.address.run})};
    }
    for (const RunEntry& entry : alone.runs()) {
        if (!entry.run->logged.empty())
            return FirstView{pageName::tensor,
                             {entry.address.source, entry.address.run, {}, entry.run->logged.begin()->first}};
    }
    if (!part)
        return std::nullopt;
    const Checkpoint& newest = alone.findRun(part->runAddress())->findPart(part->part)->nearest({});
    const Result<CatalogPointer> catalog = attempt([&] { return newest.catalog(task); });
    return FirstView{catalog ? pageForCatalog(**catalog) : pageName::layers, *part};
}

std::optional<FirstView> firstViewOfAll(const std::vector<SourcePointer>& sources, const Task& task)
{
    std::vector<FirstView> views;
    for (const SourcePointer& source : sources) {
        if (const auto view = firstViewOf(source, task))
            views.push_back(*view);
    }
    if (views.empty())
        return std::nullopt;
    const auto isCheckpoint = [](const FirstView& view) {
        return view.page != pageName::curves && !view.selection.part.isEmpty();
    };
    if (views.size() < 2 || views.size() > mostSides || !std::ranges::all_of(views, isCheckpoint))
        return views.front();
    FirstView compared{pageName::compare, views[0].selection};
    std::transform(views.begin() + 1, views.end(), std::back_inserter(compared.comparedWith),
                   [](const FirstView& view) { return view.selection; });
    return compared;
}

} // namespace

Opener::Opener(ViewContext& context)
    : m_context(context)
{
    connect(&context.store, &Store::changed, this, &Opener::chooseWhenReady);
}

void Opener::open(const QStringList& paths, const std::optional<QString>& page,
                  const std::optional<RawLayout>& raw)
{
    if (paths.isEmpty())
        return;
    QStringList names;
    m_context.session.edit([&](Workspace& workspace) {
        for (const QString& path : paths)
            names << workspace.openSource(path, raw);
        workspace.page = page.value_or(workspace.page);
    });
    await(names, page);
}

void Opener::openText(const QString& text)
{
    const QString name = unusedSourceName(tr("pasted"), m_context.workspace().sources);
    m_context.session.edit(
        [&](Workspace& workspace) { workspace.sources.push_back({.name = name, .text = text}); });
    await({name}, pageName::tensor);
}

void Opener::replace(const SourceSpec& source)
{
    m_context.session.edit([&](Workspace& workspace) {
        const auto isOld = [&](const SourceSpec& other) { return other.name == source.name; };
        std::ranges::replace_if(workspace.sources, isOld, source);
    });
    if (source.raw)
        await({source.name}, pageName::tensor);
}

void Opener::forget()
{
    m_awaited.clear();
    m_job.cancel();
}

void Opener::await(QStringList names, const std::optional<QString>& page)
{
    m_awaited = std::move(names);
    m_wantedPage = page;
    m_pageAtOpening = m_context.workspace().page;
    chooseWhenReady();
}

void Opener::chooseWhenReady()
{
    std::vector<SourcePointer> sources;
    for (const QString& name : std::as_const(m_awaited)) {
        const SourcePointer source = m_context.snapshot().findSource(name);
        if (!source || source->failure)
            continue;
        const auto showsCurves = [](const RunPointer& run) { return hasCurves(*run); };
        if (source->isLoading && std::ranges::none_of(source->runs, showsCurves))
            return;
        sources.push_back(source);
    }
    // A run is about to start in a folder that is still empty. Whichever of its files comes first is
    // selected, but the page stays where its curves will appear.
    if (std::ranges::all_of(sources, [](const SourcePointer& source) { return source->runs.empty(); })) {
        if (std::ranges::any_of(sources, &Source::isFolder) && !m_wantedPage)
            m_wantedPage = m_pageAtOpening;
        return;
    }
    m_awaited.clear();

    const auto choose = [sources](const Task& task) { return firstViewOfAll(sources, task); };
    m_job.start(choose, [this](const Result<std::optional<FirstView>>& result) {
        if (!result || !*result)
            return;
        const FirstView& view = **result;
        m_context.session.amend([&](Workspace& workspace) {
            workspace.selection = view.selection;
            if (!view.comparedWith.empty()) {
                setCompareSide(workspace, CompareSide::A, view.selection, {});
                setCompareSide(workspace, CompareSide::B, view.comparedWith[0], {});
                auto spec = workspace.spec<CompareSpec>();
                spec.more.clear();
                for (std::size_t index = 1; index < view.comparedWith.size(); ++index)
                    spec.more.push_back({view.comparedWith[index]});
                if (!spec.more.empty())
                    spec.view = CompareSpec::View::Distances;
                workspace.setSpec(spec);
            }
            if (workspace.page == m_pageAtOpening)
                workspace.page = m_wantedPage.value_or(view.page);
        });
    });
}

} // namespace tensorscope
