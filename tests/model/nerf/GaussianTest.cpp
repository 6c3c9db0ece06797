#include "model/nerf/Harmonics.h"
#include "model/nerf/LoadedField.h"
#include "model/nerf/splats/GaussianScene.h"
#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <hwy/targets.h>

#include <random>

namespace tensorscope::testing {

using namespace nerf;

/// Random Gaussians as splatfacto stores them, and the method's formulas, in doubles and without shortcuts.
struct MadeUpGaussians {
    MadeUpGaussians(std::int64_t howMany, std::int64_t harmonicsAfterFirst, float logSize)
        : count(howMany)
        , higher(harmonicsAfterFirst)
    {
        std::mt19937 random(7);
        const auto noise = [&](std::int64_t each, float mean, float deviation) {
            std::normal_distribution<float> normal(mean, deviation);
            std::vector<float> values(count * each);
            std::ranges::generate(values, [&] { return normal(random); });
            return values;
        };
        means = noise(3, 0, 0.6F);
        scales = noise(3, logSize, 1);
        quats = noise(4, 0, 1);
        opacities = noise(1, 0, 3);
        first = noise(3, 0, 1);
        rest = noise(3 * higher, 0, 0.2F);
    }

    Checkpoint savedAt(Step step) const
    {
        const Catalog catalog{.tensors = {{"_model.means", memoryTensor({count, 3}, means)},
                                          {"_model.scales", memoryTensor({count, 3}, scales)},
                                          {"_model.quats", memoryTensor({count, 4}, quats)},
                                          {"_model.opacities", memoryTensor({count, 1}, opacities)},
                                          {"_model.features_dc", memoryTensor({count, 3}, first)},
                                          {"_model.features_rest", memoryTensor({count, higher, 3}, rest)}}};
        const auto contents =
            std::make_shared<Lazy<Catalog>>([catalog](const Task&) { return Catalog(catalog); });
        return {QString("/step-%1.ckpt").arg(step), step, {}, contents};
    }

    static LoadedField firstOf(const std::vector<Checkpoint>& steps, Cache& cache,
                               const Properties& settings = {})
    {
        const auto run = std::make_shared<Run>();
        run->name = ".";
        run->parts = {{"model", Part::Kind::Model, steps}};
        run->hparams = settings;
        return loadField({{std::make_shared<Source>(Source{.spec = {"toys"}, .runs = {run}})}},
                         {"toys", ".", "model"}, steps.front().step, {}, cache);
    }

    LoadedField load(const Properties& settings = {}) const
    {
        Cache cache;
        return firstOf({savedAt(1)}, cache, settings);
    }

    static Vec3 three(const std::vector<float>& values, std::int64_t row)
    {
        return Eigen::Vector3f(&values[3 * row]).cast<double>();
    }

    double opacityOf(std::int64_t row) const { return 1 / (1 + std::exp(-double(opacities[row]))); }

    Eigen::Matrix3d shapeOf(std::int64_t row) const
    {
        const float* const turn = &quats[4 * row];
        return Eigen::Quaterniond(turn[0], turn[1], turn[2], turn[3]).normalized().toRotationMatrix()
             * Vec3(three(scales, row).array().exp()).asDiagonal();
    }

    Vec3 colourOf(std::int64_t row, const Vec3& direction) const
    {
        if (higher == 0)
            return (1 + (-three(first, row)).array().exp()).inverse();
        const Harmonics basis = harmonicsOf(direction.normalized().cast<float>());
        Vec3 colour = Vec3::Constant(0.5) + basis[0] * three(first, row);
        for (std::int64_t harmonic = 0; harmonic < higher; ++harmonic)
            colour += basis[harmonic + 1] * three(rest, row * higher + harmonic);
        return colour.cwiseMax(0);
    }

    double sumAt(const Vec3& point) const
    {
        double sum = 0;
        for (std::int64_t row = 0; row < count; ++row)
            sum += opacityOf(row)
                 * std::exp(-(shapeOf(row).inverse() * (point - three(means, row))).squaredNorm() / 2);
        return sum;
    }

    /// Over white: red, green, blue and the depth.
    Eigen::Vector4d pixelOf(const Pinhole& camera, QPoint pixel, bool isAntialiased) const
    {
        const Eigen::Matrix3d axes = camera.pose.linear() * Vec3(1, -1, -1).asDiagonal();
        const Eigen::Array2d focal(camera.focal, camera.focalY());
        const Eigen::Array2d limit =
            1.3 * Eigen::Array2d(camera.size.width(), camera.size.height()) / (2 * focal);
        const QPointF offAxis = QPointF(pixel) + QPointF(0.5, 0.5) - camera.centre();
        std::multimap<double, std::pair<double, Vec3>> layers;
        for (std::int64_t row = 0; row < count; ++row) {
            const Vec3 offset = three(means, row) - camera.eye();
            const Vec3 local = axes.transpose() * offset;
            const Eigen::Array2d slope = local.head<2>() / local.z();
            Eigen::Matrix<double, 2, 3> jacobian;
            jacobian << Eigen::Matrix2d::Identity(), -slope.min(limit).max(-limit).matrix();
            const Eigen::Matrix<double, 2, 3> flat =
                (focal / local.z()).matrix().asDiagonal() * jacobian * axes.transpose() * shapeOf(row);
            const Eigen::Matrix2d sharp = flat * flat.transpose();
            const Eigen::Matrix2d covariance = sharp + 0.3 * Eigen::Matrix2d::Identity();
            const Eigen::Vector2d away = Eigen::Array2d(offAxis.x(), offAxis.y()) - focal * slope;
            const double fading =
                isAntialiased ? std::sqrt(sharp.determinant() / covariance.determinant()) : 1;
            const double alpha =
                fading * opacityOf(row) * std::exp(-away.dot(covariance.inverse() * away) / 2);
            if (local.z() > 0.2 && alpha >= 1.0 / 255)
                layers.insert({local.z(), {std::min(alpha, 0.99), colourOf(row, offset)}});
        }
        Eigen::Vector4d sum = Eigen::Vector4d::Zero();
        double light = 1;
        for (const auto& [depth, layer] : layers) {
            const auto& [alpha, colour] = layer;
            if (light * (1 - alpha) < 1e-4)
                break;
            sum += light * alpha * Eigen::Vector4d(colour[0], colour[1], colour[2], depth);
            light *= 1 - alpha;
        }
        sum.head<3>() = (sum.head<3>().array() + light).min(1);
        return sum;
    }

    std::int64_t count;
    std::int64_t higher;
    std::vector<float> means, scales, quats, opacities, first, rest;
};

class GaussianTest : public QObject {
    Q_OBJECT

    static Eigen::Vector4d pixelIn(const Picture& picture, QPoint pixel)
    {
        const std::int64_t index = std::int64_t(pixel.y()) * picture.size.width() + pixel.x();
        const Vec3 colour = MadeUpGaussians::three(picture.colour, index);
        return {colour[0], colour[1], colour[2], picture.depth[index]};
    }

    static Pinhole cameraAt(const Vec3& eye, QSize size)
    {
        return Pinhole::lookingAt(eye, Vec3::Zero(), Vec3::UnitZ(), size.width(), size);
    }

private slots:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void picturesAndRaysFollowTheFormulas_data()
    {
        QTest::addColumn<int>("count");
        QTest::addColumn<int>("higher");
        QTest::addColumn<bool>("isAntialiased");
        QTest::newRow("two batches of degree 3") << 4501 << 15 << false;
        QTest::newRow("antialiased") << 300 << 8 << true;
        QTest::newRow("colours as logits") << 99 << 0 << false;
    }

    void picturesAndRaysFollowTheFormulas()
    {
        QFETCH(int, count);
        QFETCH(int, higher);
        QFETCH(bool, isAntialiased);
        const MadeUpGaussians gaussians(count, higher, -3);
        const FieldPointer field =
            gaussians
                .load({{"pipeline.model.rasterize_mode", QString(isAntialiased ? "antialiased" : "classic")}})
                .field;
        Pinhole camera = cameraAt({1.5, -1, 0.7}, {43, 77});
        camera.pixelAspect = 1.2;
        camera.centreShift = {3, -2};
        std::vector<Picture> pictures;
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            pictures.push_back(field->render(camera, {}));
        }

        double error = 0;
        for (int row = 0; row < 77; ++row) {
            const QPoint pixel(row * 5 % 43, row);
            const Eigen::Vector4d expected = gaussians.pixelOf(camera, pixel, isAntialiased);
            for (const Picture& picture : pictures)
                error += (pixelIn(picture, pixel) - expected).norm();
            const RayTrace trace = field->traceRay(camera, pixel, {});
            error += (trace.colour.cast<double>() - expected.head<3>()).norm()
                   + std::abs(trace.depth - expected[3]);
        }
        QCOMPARE_LT(error / 77, 2e-4);
    }

    void sumsFollowTheFormulaOnAnyGrid()
    {
        const MadeUpGaussians gaussians(150, 3, -2.5F);
        const FieldPointer field = gaussians.load().field;
        const Box box = Box::cube(-1, 1);
        const Plane oblique{{1, -2, 0.5}, 0.1};
        for (const Grid& grid :
             {Grid::filling(box, {19, 35, 131}), Grid::filling(box, {300, 1, 1}),
              Grid::filling(box, {1, 1, 1}), Grid::onPlane(oblique, oblique.windowOn(box), 70, 140)}) {
            const std::vector<float> values = field->sample(grid);
            for (std::int64_t index = 0; index < grid.size(); index += 1 + grid.size() / 301) {
                const std::array point{grid.pointAt(grid.placeOf(index))};
                QCOMPARE_LT(std::abs(values[index] - gaussians.sumAt(point[0])), 5e-5);
                QCOMPARE_LT(std::abs(values[index] - field->sampleAt(point)[0]), 1e-5);
            }
        }
    }

    void pointHasTheColourOfTheNearestThinGaussian()
    {
        MadeUpGaussians gaussians(2, 3, -9);
        gaussians.means = {0, 0, 0, 1, 1, 1};
        gaussians.opacities = {2, 2};
        const std::array<Vec3, 2> points{Vec3(0, 0, 0), Vec3(0.97, 1, 1)};
        const std::array<Vec3, 2> directions{Vec3::UnitX(), -Vec3::UnitZ()};
        const std::vector<Rgb> colours = gaussians.load().field->coloursAt(points, directions);
        for (int row = 0; row < 2; ++row)
            QCOMPARE_LT(
                (colours[row].cast<double>() - gaussians.colourOf(row, directions[row]).cwiseMin(1)).norm(),
                1e-5);
    }

    void roughPictureLooksLikeTheExactOne()
    {
        const FieldPointer field = MadeUpGaussians(30'000, 0, -5).load().field;
        const Pinhole camera = cameraAt({4, 1, 1}, {480, 360});
        const Picture rough = field->render(camera, {.quality = RenderSettings::Quality::Rough});
        const auto meanOpacity = [](const Picture& picture) {
            return Eigen::Map<const Eigen::ArrayXf>(picture.opacity.data(), std::ssize(picture.opacity))
                .mean();
        };
        QCOMPARE_LT(rough.size.width(), 480);
        QCOMPARE_LT(std::abs(meanOpacity(rough) / meanOpacity(field->render(camera, {})) - 1), 0.05F);
    }

    void brokenGaussiansAreLeftOutAndCounted()
    {
        MadeUpGaussians gaussians(20, 3, -2);
        gaussians.means[0] = gaussians.rest[10] = std::nanf("");
        gaussians.scales[8] = 1000;
        gaussians.opacities[3] = std::numeric_limits<float>::infinity();
        const LoadedField loaded = gaussians.load();
        VERIFY_CONTAINS(loaded.warnings.join(' '), "NaN or Inf: 3.");
        const auto isFinite = [](float value) { return std::isfinite(value); };
        QVERIFY(
            std::ranges::all_of(loaded.field->render(cameraAt({3, 0, 0}, {20, 20}), {}).colour, isFinite));
        QVERIFY(std::ranges::all_of(loaded.field->sample(Grid::filling(loaded.bounds, {9, 9, 9})), isFinite));
    }

    void noGaussiansGiveTheBackground()
    {
        const FieldPointer field = MadeUpGaussians(0, 3, 0).load().field;
        QCOMPARE(field->render(cameraAt({3, 0, 0}, {1, 1}), {}).colour, (std::vector<float>{1, 1, 1}));
        QCOMPARE(field->sample(Grid()), std::vector<float>{0});
    }

    void frameLeavesOutTheSkyButATrainingCameraSeesIt()
    {
        MadeUpGaussians gaussians(1000, 0, -4);
        for (std::size_t index = 0; index < 300; ++index)
            gaussians.means[index] *= 100;
        const LoadedField loaded = gaussians.load();
        QVERIFY(loaded.bounds.extent().minCoeff() > 2.4 && loaded.bounds.extent().maxCoeff() < 4.5);

        const Pinhole outwards = Pinhole::lookingAt({3, 0, 0}, {9, 0, 0}, Vec3::UnitZ(), 20, {40, 40});
        QCOMPARE_GT(std::ranges::max(loaded.field->render(outwards, loaded.settingsFor(outwards)).opacity),
                    0.1F);
        QCOMPARE(std::ranges::max(loaded.field->render(outwards, loaded.settingsAround(outwards)).opacity),
                 0);
    }

    void anEarlyStepTakesTheFrameOfOneThatArrivesLater()
    {
        MadeUpGaussians gaussians(100, 0, -4);
        const Checkpoint early = gaussians.savedAt(1);
        Cache cache;
        QVERIFY(MadeUpGaussians::firstOf({early}, cache).bounds == gaussians.load().bounds);
        for (float& mean : gaussians.means)
            mean *= 3;
        QVERIFY(MadeUpGaussians::firstOf({early, gaussians.savedAt(2)}, cache).bounds
                == gaussians.load().bounds);
    }

    void upIsFoundFromCamerasThatLookDown()
    {
        const Vec3 up = Vec3(1, -3, 2).normalized();
        const Vec3 side = up.unitOrthogonal();
        std::vector<TrainingCamera> cameras;
        for (const double turn : {0.0, 0.5, 1.0, 1.5})
            cameras.push_back(
                {{},
                 Pinhole::lookingAt(Eigen::AngleAxisd(turn, up) * side + up, Vec3::Zero(), up, 1, {1, 1})});
        QCOMPARE_GT(upOf(cameras).value().dot(up), 0.999);
    }
};

TENSORSCOPE_SUITE(GaussianTest);

} // namespace tensorscope::testing

#include "GaussianTest.moc"
