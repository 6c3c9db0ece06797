// The longest that the event loop stands still while the pages show very many tags, runs and tensors.

#include "model/run/SeriesBuilder.h"
#include "model/tensor/Sources.h"
#include "views/common/Theme.h"
#include "views/export/ExportDialog.h"
#include "views/health/HealthList.h"
#include "views/pages/compare/ComparePage.h"
#include "views/pages/curves/CurvesPage.h"
#include "views/pages/layers/LayersPage.h"
#include "views/pages/tensor/TensorPage.h"

#include <QAbstractEventDispatcher>
#include <QAbstractItemView>
#include <QApplication>
#include <QElapsedTimer>
#include <QHeaderView>
#include <QThread>

#include <cstdio>
#include <ctime>
#include <random>

using namespace tensorscope;

namespace {

/// Unlike the time on the clock, it leaves out what other threads and programs take.
qint64 threadMilliseconds()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
}

Series noisyLoss(int steps, std::minstd_rand& random)
{
    std::normal_distribution<float> noise(1, 0.08F);
    SeriesBuilder builder;
    for (int step = 0; step < steps; ++step)
        builder.append(step, 1.7e9 + step, step == steps / 2 ? NAN : noise(random));
    return builder.series();
}

Catalog madeCatalog(int tensors, const Shape& shape, Step step)
{
    const Tensor tensor = memoryTensor(shape, std::vector<float>(elementCount(shape), float(step * 7 % 11)));
    Catalog catalog;
    for (int index = 0; index < tensors; ++index) {
        catalog.tensors.push_back({QString("layer%1.weight").arg(index), tensor});
        catalog.metadata[QString("value%1").arg(index)] = std::int64_t(index);
    }
    return catalog;
}

struct Sizes {
    int runs = 1;
    int tags = 0;
    int points = 100;
    int checkpoints = 0;
    int tensors = 1;
    Shape shape{4, 4};
};

SourcePointer madeSource(const Sizes& sizes)
{
    std::minstd_rand random(1);
    auto source = std::make_shared<Source>();
    source->spec.name = "made";
    source->isFolder = true;
    for (int index = 0; index < sizes.runs; ++index) {
        auto run = std::make_shared<Run>();
        run->name = QString("run%1").arg(index);
        for (int tag = 0; tag < sizes.tags; ++tag)
            run->scalars[QString("group%1/loss%2").arg(tag / 100).arg(tag)] = noisyLoss(sizes.points, random);
        if (sizes.checkpoints > 0)
            run->parts.push_back({.name = "model"});
        for (Step step = 0; step < sizes.checkpoints; ++step) {
            const auto scan = [=](const Task&) { return madeCatalog(sizes.tensors, sizes.shape, step); };
            run->parts.back().checkpoints.push_back(
                {.path = "made", .step = step, .contents = std::make_shared<Lazy<Catalog>>(scan)});
        }
        source->runs.push_back(run);
    }
    return source;
}

template <class View>
class Watched {
public:
    Watched(const char* title, const Sizes& sizes)
    {
        std::printf("%s\n", title);
        view.resize(1092, 600);
        view.show();
        watch(nullptr, [] {});

        const SourcePointer source = madeSource(sizes);
        session.amend([&](Workspace& workspace) { workspace.assignRunColors({{source}}); });
        watch("first picture", [&] { store.put(source); });
    }

    void watch(const char* label, const std::function<void()>& change)
    {
        QElapsedTimer whole;
        whole.start();
        const qint64 workBefore = threadMilliseconds();
        change();
        qint64 mostWork = threadMilliseconds() - workBefore;
        qint64 longest = whole.elapsed();
        for (int quietPasses = 0; quietPasses < 20; quietPasses = activity.isBusy() ? 0 : quietPasses + 1) {
            const qint64 start = whole.elapsed();
            const qint64 workAtStart = threadMilliseconds();
            QAbstractEventDispatcher::instance()->processEvents(QEventLoop::AllEvents);
            longest = std::max(longest, whole.elapsed() - start);
            mostWork = std::max(mostWork, threadMilliseconds() - workAtStart);
            QThread::msleep(1);
        }
        if (label)
            std::printf("  %-28s longest stall %5lld ms   on the CPU %5lld ms   all %6lld ms\n", label,
                        longest, mostWork, whole.elapsed());
    }

    template <class Spec>
    void watchSpec(const char* label, const std::function<void(Spec&)>& change)
    {
        watch(label, [&] { session.editSpec<Spec>(change); });
    }

    void watchCursor()
    {
        watch("move the cursor",
              [&] { session.edit([](Workspace& workspace) { workspace.cursor = Moment{1}; }); });
    }

    void watchExport()
    {
        auto* exporter = new Exporter(context, &view);
        const auto figures = [this](const Workspace& workspace) { return view.figures(workspace); };
        QDialog* dialog = nullptr;
        watch("open the export dialog", [&] {
            dialog = new ExportDialog(context, *exporter, figures, {}, &view);
            dialog->show();
        });
        delete dialog;
    }

    void watchSelectAll()
    {
        watch("select all rows", [this] {
            for (QAbstractItemView* table : view.template findChildren<QAbstractItemView*>()) {
                if (table->isVisible() && !qobject_cast<QHeaderView*>(table))
                    table->selectAll();
            }
        });
    }

    Activity activity;
    Store store;
    Session session;
    ViewContext context{store, session, activity};
    View view{context};
};

void watchCurves(const char* title, const Sizes& sizes)
{
    Watched<CurvesPage> curves(title, sizes);
    curves.watchCursor();
    curves.watchSpec<CurveSpec>("filter the tags", [](CurveSpec& spec) { spec.tagFilter = "loss"; });
    curves.watchExport();
    curves.watchSpec<CurveSpec>("the table of runs",
                                [](CurveSpec& spec) { spec.tab = CurveSpec::Tab::Runs; });
}

void watchTensors()
{
    const Sizes sizes{.checkpoints = 2, .tensors = 100'000};
    Watched<LayersPage> layers("Layers: 100,000 tensors and values", sizes);
    layers.watchSpec<LayersSpec>("sort", [](LayersSpec& spec) { spec.order = LayerOrder::Name; });
    layers.watchSelectAll();

    Watched<ComparePage> compare("Compare: 100,000 tensors", sizes);
    compare.watchSelectAll();
    compare.watchSpec<CompareSpec>("sort", [](CompareSpec& spec) { spec.sortColumn = CompareColumn::Name; });
}

void watchSteps()
{
    Watched<ComparePage> compare("Compare: 20,000 steps", {.checkpoints = 20'000});
    compare.watchCursor();

    Watched<TensorPage> tensor("Tensor: 100,000 steps", {.checkpoints = 100'000});
    tensor.watchSpec<TensorSpec>("plot over steps", [](TensorSpec& spec) { spec.trace = "mean"; });
}

void watchCells()
{
    Watched<TensorPage> table("Tensor: 2,000,000 rows", {.checkpoints = 1, .shape = {2'000'000, 8}});
    table.watchSpec<TensorSpec>("show as a table", [](TensorSpec& spec) { spec.showsTable = true; });
    table.watchSelectAll();
}

} // namespace

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    applyTheme(Theme::light());

    try {
        watchCurves("Curves: 20,000 tags", {.tags = 20'000});
        watchCurves("Curves: 5,000 runs of 6 tags", {.runs = 5000, .tags = 6});
        watchTensors();
        watchSteps();
        watchCells();
        const Watched<HealthList> runs("Health: 5,000 runs with a NaN", {.runs = 5000, .tags = 1});
        const Watched<HealthList> tags("Health: 20,000 tags with a NaN", {.tags = 20'000});
    } catch (...) {
        std::puts(qPrintable(currentError().message()));
        return 1;
    }
}
