#include "model/nerf/march/MarchedField.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <atomic>

namespace tensorscope::testing {

using namespace nerf;

class MarchingTest : public QObject {
    Q_OBJECT

    /// Its colour follows the position. It counts the points that it is asked for.
    class Shapes : public MarchedField {
    public:
        explicit Shapes(std::function<float(const Vec3&)> density, bool isForwardFacing = false)
            : MarchedField(isForwardFacing)
            , m_density(std::move(density))
        {
        }

        void measure(std::span<const Vec3> points, float* densities) const override
        {
            evaluated += std::ssize(points);
            std::ranges::transform(points, densities, m_density);
        }

        void shade(std::span<const RaySample> samples, float, Shade* shades) const override
        {
            evaluated += std::ssize(samples);
            for (const RaySample& sample : samples) {
                const float density = m_density(sample.point);
                *shades++ = {density, alphaOf(density, sample.step),
                             (0.5 + 0.4 * sample.point.array().sin()).cast<float>()};
            }
        }

        mutable std::atomic<std::int64_t> evaluated = 0;

    private:
        std::function<float(const Vec3&)> m_density;
    };

    static float ball(const Vec3& point) { return point.norm() < 0.6 ? 300 : 0; }

    /// A wall with a pinhole, a ball behind it, and on the ball a rod that is thinner than the scouts'
    /// spacing.
    static float wallBallAndRod(const Vec3& point)
    {
        const bool isWall = std::abs(point.z() - 1) < 0.1 && point.head<2>().cwiseAbs().maxCoeff() < 0.3
                         && (point.head<2>() - Eigen::Vector2d(0.021, 0.013)).norm() > 0.009;
        const bool isRod = std::abs(point.y() - 0.03) < 0.008 && std::abs(point.z()) < 0.04 && point.x() > 0
                        && point.x() < 1.2;
        return isWall || isRod ? 300 : ball(point);
    }

    static Pinhole fromAbove(QSize size)
    {
        return Pinhole::lookingAt({0, 0, 4}, Vec3::Zero(), Vec3::UnitY(), 1.4 * size.width(), size);
    }

    static float largestDifference(const std::vector<float>& found, const std::vector<float>& expected)
    {
        return (Eigen::ArrayXf::Map(found.data(), std::ssize(found))
                - Eigen::ArrayXf::Map(expected.data(), std::ssize(expected)))
            .abs()
            .maxCoeff();
    }

    /// With every sample of every ray.
    static std::vector<float> tracedColours(const Shapes& field, const Pinhole& camera,
                                            const RenderSettings& settings)
    {
        std::vector<float> colours;
        for (int row = 0; row < camera.size.height(); ++row) {
            for (int column = 0; column < camera.size.width(); ++column) {
                const Rgb colour = field.traceRay(camera, {column, row}, settings).colour;
                colours.insert(colours.end(), colour.begin(), colour.end());
            }
        }
        return colours;
    }

private slots:
    void skippingKeepsThinPartsAndWhatShowsThroughHoles()
    {
        const Shapes field(wallBallAndRod);
        const Pinhole camera = fromAbove({300, 120});
        const Picture picture = field.render(camera, {}, {});
        QVERIFY(field.evaluated < 300 * 120 * 128 / 6);
        QVERIFY(largestDifference(picture.colour, tracedColours(field, camera, {})) < 1e-3);
    }

    void fogIsSummedWhole()
    {
        const Shapes field([](const Vec3&) { return 0.2F; });
        const Picture picture = field.render(fromAbove({201, 1}), {.samples = 101}, {});
        // The middle ray has 101 steps of 0.04.
        QVERIFY(std::abs(picture.opacity[100] - (1 - std::exp(-0.2 * 4.04))) < 1e-5);
    }

    void aRayTellsWhereItsPixelComesFrom()
    {
        const Shapes field(ball);
        const RayTrace trace = field.traceRay(fromAbove({9, 9}), {4, 4}, {.samples = 401});
        const auto heaviest = std::ranges::max_element(trace.samples, {}, &RayTrace::Sample::weight);
        QVERIFY(std::abs(trace.ray.pointAt(heaviest->t).z() - 0.6) < 0.011);
        QCOMPARE(trace.samples[200].density, 300.0F);
        QVERIFY(trace.samples[200].weight < 1e-9);
        QVERIFY(std::abs(trace.depth - 3.4) < 0.02);
    }

    void clippedSpaceIsEmpty()
    {
        const Shapes field(wallBallAndRod);
        const Picture picture = field.render(fromAbove({9, 9}), {.clip = Box::cube(-0.8, 0.8)}, {});
        QVERIFY(std::abs(picture.depth[4 * 9 + 4] - 3.4) < 0.04);
    }

    void aForwardFacingRayRunsFromTheNearPlaneToInfinity()
    {
        // So faint that only a step without end shows it.
        const Shapes field([](const Vec3& point) { return point.z() > 0.999 ? 1e-3F : 0; }, true);
        const Pinhole camera{Eigen::Affine3d(Eigen::Translation3d(0.1, 0, 0)), 32, {40, 30}};
        const RayTrace trace = field.traceRay(camera, {29, 14}, {.near = 0, .far = 1});
        QVERIFY(trace.ray.origin.isApprox(Vec3(1.6 * (0.1 + 9.5 / 32), 1.0 / 30, -1)));
        QVERIFY(trace.ray.pointAt(1).isApprox(Vec3(9.5 / 20, 1.0 / 30, 1)));
        QCOMPARE(trace.samples.back().weight, 1.0F);
    }

    void spreadSamplesReachBothTheSubjectAndTheHorizon()
    {
        const Shapes field([](const Vec3& point) { return point.norm() > 500 ? 1 : ball(point); });
        const Picture picture = field.render(
            fromAbove({9, 9}), {.near = 0.05, .far = 1000, .samples = 1024, .spreadsOut = true}, {});
        QVERIFY(std::abs(picture.depth[4 * 9 + 4] - 3.4) < 0.04);
        QVERIFY(picture.depth.front() > 400);
    }

    void aRoughPictureSettlesNearTheExactOne()
    {
        const Shapes field(ball);
        const Pinhole camera = fromAbove({64, 48});
        RenderSettings settings{.samples = 256, .clip = Box::cube(-1, 1)};
        const Picture exact = field.render(camera, settings, {});
        settings.quality = RenderSettings::Quality::Rough;
        Picture rough;
        for (int frames = 0; field.evaluated.exchange(0) > 0 || frames < 30; ++frames)
            rough = field.render(camera, settings, {});
        const auto error = Eigen::ArrayXf::Map(rough.colour.data(), std::ssize(rough.colour))
                         - Eigen::ArrayXf::Map(exact.colour.data(), std::ssize(exact.colour));
        QVERIFY(error.abs().mean() < 0.01);
        QCOMPARE(field.render(camera.resized({1600, 1200}), settings, {}).size, QSize(220, 165));
    }

    void aNanShowsInItsPixel()
    {
        const Shapes field([](const Vec3& point) { return point.norm() < 0.5 ? NAN : 0; });
        const Picture picture = field.render(fromAbove({200, 3}), {}, {});
        QVERIFY(std::isnan(picture.colour[std::size_t(3) * 300]));
        QCOMPARE(picture.colour.front(), 1.0F);
    }

    void uselessCamerasAndSettingsAreRefused()
    {
        const Shapes field(ball);
        const Pinhole camera = fromAbove({4, 4});
        VERIFY_CONTAINS(errorOf([&] { field.render(camera, {.near = 3, .far = 1}, {}); }), "near bound of 3");
        VERIFY_CONTAINS(errorOf([&] { field.render(camera, {.samples = 1}, {}); }), "from 2 to 65,536");
        VERIFY_CONTAINS(errorOf([&] { field.render({.focal = 0}, {}, {}); }), "focal length");
        VERIFY_CONTAINS(errorOf([&] { field.render(fromAbove({32000, 32000}), {}, {}); }), "GiB");
    }
};

TENSORSCOPE_SUITE(MarchingTest);

} // namespace tensorscope::testing

#include "MarchingTest.moc"
