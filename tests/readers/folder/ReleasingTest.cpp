#include "model/run/CatalogCache.h"
#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {
namespace {

/// Uses other catalogs, which together fill the budget for small ones.
void crowdOutSmallCatalogs()
{
    const CatalogCache::Budget budget;
    const Catalog filler{.metadata = {{"text", QString(budget.largestSmall / 4, 'x')}}};
    std::vector<std::shared_ptr<const Lazy<Catalog>>> others;
    for (std::int64_t bytes = 0; bytes <= budget.bytes; bytes += footprintOf(filler)) {
        others.push_back(CatalogCache::shared().contents([&](const Task&) { return Catalog(filler); },
                                                         [] { return true; }));
        others.back()->get({});
    }
}

} // namespace

class ReleasingTest : public QObject {
    Q_OBJECT

private slots:
    void aReleasedIndexIsReadAgainUnlessItsFileHasChanged()
    {
        const Scratch scratch;
        scratch.write("step_1.safetensors", smallModel());
        SourceReader reader(sourceSpecFor(scratch.path()));
        const Checkpoint checkpoint = reader.refresh({})->runs.at(0)->parts.at(0).checkpoints.at(0);
        const std::weak_ptr first = checkpoint.catalog();
        crowdOutSmallCatalogs();
        QVERIFY(first.expired());
        QCOMPARE(described(*checkpoint.catalog(), "w"), "uint8 [2] 1 2");

        crowdOutSmallCatalogs();
        scratch.write("step_1.safetensors", smallModel("other"));
        VERIFY_CONTAINS(errorOf([&] { checkpoint.catalog(); }), "step_1.safetensors: the file changed");
        const SourcePointer fresh = reader.refresh({});
        QVERIFY(fresh->runs.at(0)->parts.at(0).checkpoints.at(0).catalog()->find("other"));
    }

    void pastedTextStays()
    {
        const SourcePointer source = SourceReader(SourceSpec{.text = "tensor([1., 2.])"}).refresh({});
        const std::weak_ptr catalog = source->runs.at(0)->parts.at(0).checkpoints.at(0).catalog();
        crowdOutSmallCatalogs();
        QVERIFY(!catalog.expired());
    }
};

TENSORSCOPE_SUITE(ReleasingTest);

} // namespace tensorscope::testing

#include "ReleasingTest.moc"
