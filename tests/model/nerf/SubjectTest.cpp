#include "Reference.h"
#include "model/nerf/LoadedField.h"
#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

using namespace nerf;

class SubjectTest : public QObject {
    Q_OBJECT

    static Part partOf(const QString& name, const Catalog& catalog, const std::vector<Step>& steps)
    {
        Part part{name};
        for (const Step step : steps) {
            const auto contents = std::make_shared<Lazy<Catalog>>([catalog](const Task&) { return catalog; });
            part.checkpoints.push_back({QString("/logs/%1_%2.npy").arg(name).arg(step), step, {}, contents});
        }
        return part;
    }

    static Snapshot snapshotOf(std::vector<Part> parts, Properties hparams = {})
    {
        const auto run = std::make_shared<Run>();
        run->name = ".";
        run->parts = std::move(parts);
        run->hparams = std::move(hparams);
        return {{std::make_shared<Source>(Source{.spec = {"lego"}, .runs = {run}})}};
    }

    static Catalog nerfOfWidth(int width)
    {
        return MadeUpModel().listed({{9, width}, {width + 9, width}, {width, 4}}).catalog;
    }

    LoadedField open(const Snapshot& snapshot, const QString& part, const FieldOptions& options = {},
                     std::optional<Step> step = {})
    {
        return loadField(snapshot, {"lego", ".", part}, step, options, m_cache);
    }

    /// A ball of density 20 around `centre`, and fog beyond x = 2.5.
    static FieldPointer ballInFog(const Vec3& centre)
    {
        const Box box = Box::cube(-3, 3);
        const Grid grid = Grid::filling(box, {41, 41, 41});
        std::vector<float> values;
        for (std::int64_t index = 0; index < grid.size(); ++index) {
            const Vec3 point = grid.pointAt({index / 41 / 41, index / 41 % 41, index % 41});
            values.push_back(point[0] > 2.5 ? 500 : (point - centre).norm() < 0.5 ? 20 : 0);
        }
        return tensorField(memoryTensor({41, 41, 41}, values), box);
    }

    Cache m_cache;

private slots:
    void noPartOfAnotherModelPassesForTheField()
    {
        const auto complaint = [&](const Catalog& catalog) {
            return errorOf([&] { open(snapshotOf({partOf("model", catalog, {1})}), "model"); });
        };
        MadeUpModel decoder;
        decoder.torch("decoder.0", 12, 8).torch("decoder.2", 8, 4);
        QCOMPARE(complaint(decoder.catalog), "");
        VERIFY_CONTAINS(complaint(decoder.tensor("planes", {3, 4, 8, 8}).catalog),
                        "other weights, such as \"planes\"");

        MadeUpModel points;
        points.tensor("means", {50, 3}).tensor("harmonics", {50, 5, 3});
        VERIFY_CONTAINS(complaint(points.catalog), "no NeRF");
        VERIFY_CONTAINS(complaint(points.catalog), "\"harmonics\", select it or give --tensor");
    }

    void theOtherNetworkIsFoundInItsOwnFiles()
    {
        const Snapshot snapshot = snapshotOf(
            {partOf("model", nerfOfWidth(6), {0, 600}), partOf("model_fine", nerfOfWidth(8), {0, 600})});
        const LoadedField coarse = open(snapshot, "model_fine", {FieldOptions::NetworkChoice::Coarse}, 200);
        QCOMPARE(coarse.title, "lego, coarse network, step 0");
        QCOMPARE(coarse.field->layerWidths(), std::vector({6, 6}));
        QCOMPARE(open(snapshot, "model_fine").title, "lego, fine network, step 600");
        QCOMPARE(open(snapshot, "model").address.part, "model");

        const Snapshot lone = snapshotOf({partOf("model", nerfOfWidth(6), {0})});
        VERIFY_CONTAINS(errorOf([&] { open(lone, "model", {FieldOptions::NetworkChoice::Fine}); }),
                        "model_0.npy: it holds only");
    }

    void anOverrideChangesTheFieldAndIsNoLongerAssumed()
    {
        const Snapshot snapshot = snapshotOf({partOf("model", nerfOfWidth(8), {0})});
        const LoadedField usual = open(snapshot, "model");
        const LoadedField other = open(snapshot, "model", {.skip = FieldOptions::SkipChoice::PositionLast});
        QVERIFY(usual.assumed.contains("a skip puts the position first"));
        QVERIFY(!other.assumed.contains("a skip puts the position first"));
        const Grid grid = Grid::filling(usual.bounds, {2, 2, 2});
        QVERIFY(usual.field->sampleUnits(grid, 0) == other.field->sampleUnits(grid, 0));
        QVERIFY(usual.field->sampleUnits(grid, 1) != other.field->sampleUnits(grid, 1));
        QCOMPARE(open(snapshot, "model").field, usual.field);
    }

    void theRunsSettingsGiveTheBounds()
    {
        const auto boundsWith = [&](const Properties& hparams) {
            return Spelling<Box>::write(
                open(snapshotOf({partOf("model", nerfOfWidth(6), {0})}, hparams), "model").bounds);
        };
        QCOMPARE(boundsWith({}), "-1.2,1.2");
        QCOMPARE(boundsWith({{"dataset_type", QString("llff")}, {"no_ndc", false}}), "-1,1");
        QCOMPARE(boundsWith({{"dataset_type", QString("llff")}, {"no_ndc", true}}), "-1.2,1.2");
        QCOMPARE(boundsWith({{"dataset.near", 2.0}, {"dataset.far", 12.0}}), "-3,3");
    }

    void nanWeightsGiveAWarningAndMarkedValues()
    {
        Catalog catalog = nerfOfWidth(6);
        catalog.tensors[1].tensor = memoryTensor({6}, std::vector<float>{0, 0, NAN, 0, 0, 0});
        const LoadedField loadedField = open(snapshotOf({partOf("model", catalog, {0})}), "model");
        VERIFY_CONTAINS(loadedField.warnings.value(0), "NaN or infinite: 1");
        const std::vector<float> values =
            loadedField.field->sample(Grid::filling(loadedField.bounds, {2, 2, 2}));
        QCOMPARE(std::ranges::count_if(values, [](float value) { return !std::isfinite(value); }), 8);
    }

    void aTensorOfRankThreeIsAVolume()
    {
        const Catalog catalog = MadeUpModel().tensor("", {3, 1, 5}).catalog;
        const LoadedField loadedField = open(snapshotOf({partOf("grid", catalog, {0})}), "grid");
        QVERIFY(loadedField.isStoredVolume());
        QCOMPARE(loadedField.field->sample(Grid::filling(loadedField.bounds, {3, 1, 5})),
                 catalog.tensors[0].tensor.readAll<float>());
        QCOMPARE(levelsOf(loadedField, {}, m_cache).threshold, 0);
    }

    void theThresholdFollowsTheMatterAndNotTheEmptySpace()
    {
        for (const std::int64_t size : {10, 10'000}) {
            std::vector<float> values(size);
            values[0] = 240;
            values[1] = NAN;
            QCOMPARE(suggestedThreshold(Samples({.counts = {size, 1, 1}}, values)), 50);
        }
    }

    void fittingLeavesOutTheFogAndFindsWhatTheBoxCuts()
    {
        const Vec3 centre{0.6, -0.3, 0};
        const FieldPointer field = ballInFog(centre);
        for (const Box& searched : {Box::cube(-3, 3), Box::cube(-0.7, 0.7)}) {
            const Box fitted = fitToContent(*field, searched, 5);
            for (int axis = 0; axis < 3; ++axis) {
                QVERIFY(std::abs(fitted[axis].centre() - centre[axis]) < 0.15);
                QVERIFY(fitted[axis].size() > 1 && fitted[axis].size() < 1.6);
            }
        }
        VERIFY_CONTAINS(errorOf([&] { fitToContent(*field, Box::cube(-1, 1), 1000); }),
                        "lower the threshold");
    }

    void slicesOpenOnTheObjectOrTheForeground()
    {
        LoadedField loadedField{.field = ballInFog({0.6, -0.3, 0}), .bounds = Box::cube(-2, 2)};
        QVERIFY((levelsOf(loadedField, {}, m_cache).focus - Vec3{0.6, -0.3, 0}).norm() < 0.3);
        loadedField.isForwardFacing = true;
        const double depth = levelsOf(loadedField, {}, m_cache).focus[2];
        QVERIFY(depth > -0.6 && depth < -0.25);
    }

    void theCacheKeepsToItsBudget()
    {
        const LoadedField loadedField = open(snapshotOf({partOf("model", nerfOfWidth(6), {0})}), "model");
        const auto gridAt = [](double z) {
            return Grid::onPlane(Plane::across(2, z), {{0, 1}, {0, 1}}, 10, 10);
        };
        Cache cache(1000);
        for (const double z : {0, 1, 0, 2})
            cache.sample(*loadedField.field, gridAt(z), {}, {});
        QVERIFY(cache.find(*loadedField.field, gridAt(0)));
        QVERIFY(!cache.find(*loadedField.field, gridAt(1)));
        QVERIFY(!cache.find(*loadedField.field, gridAt(2), {0}));
    }

    void theCacheFreesWhatCameOfAFileThatHasGone()
    {
        const Grid grid = Grid::onPlane(Plane::across(2, 0), {{0, 1}, {0, 1}}, 10, 10);
        Cache cache;
        const auto sample = [&](const Snapshot& snapshot) {
            const FieldPointer field = loadField(snapshot, {"lego", ".", "model"}, {}, {}, cache).field;
            return std::pair(std::weak_ptr(field), std::weak_ptr(cache.sample(*field, grid, {}, {})));
        };
        const Snapshot staying = snapshotOf({partOf("model", nerfOfWidth(6), {0})});
        const auto [keptField, keptSamples] = sample(staying);
        const auto [goneField, goneSamples] = sample(snapshotOf({partOf("model", nerfOfWidth(6), {0})}));
        QVERIFY(!goneSamples.expired());

        QCOMPARE(sample(staying).second.lock(), keptSamples.lock());
        QVERIFY(!keptField.expired());
        QVERIFY(goneField.expired());
        QVERIFY(goneSamples.expired());
    }

    void boundsAndPlanesReadBackOrAreRefused()
    {
        QCOMPARE(Spelling<Box>::write(Spelling<Box>::read("-1,1,0,2,-0.5,3")), "-1,1,0,2,-0.5,3");
        QCOMPARE(Spelling<Plane>::write(Spelling<Plane>::read("Y=-0.3")), "y=-0.3");
        QCOMPARE(Spelling<Plane>::read("1,-2,0=0.5").label(), u"x − 2y = 0.5");
        VERIFY_CONTAINS(errorOf([] { Spelling<Box>::read("0,1,2,-2,0,1"); }), "y runs from 2 to -2");
        VERIFY_CONTAINS(errorOf([] { Spelling<Box>::read("-1e300,1e300"); }), "float32");
        VERIFY_CONTAINS(errorOf([] { Spelling<Plane>::read("0,0,0=1"); }), "no plane");
    }

    void aPlaneCutsAPolygonFromABox()
    {
        const Box box = Box::cube(-1, 1);
        QCOMPARE(Plane::across(0, 1).sectionOf(box).size(), 4U);
        QVERIFY(Plane::across(0, 1.1).sectionOf(box).empty());
        const Plane slanted{{1, 1, 1}, 0.25};
        QCOMPARE(slanted.sectionOf(box).size(), 6U);
        QCOMPARE(slanted.pointAt(0.3, -2).dot(slanted.normal), 0.25);
    }
};

TENSORSCOPE_SUITE(SubjectTest);

} // namespace tensorscope::testing

#include "SubjectTest.moc"
