#pragma once

#include "model/nerf/march/MarchedField.h"

namespace tensorscope::nerf {

/// One pixel's way through a field.
struct Course {
    /// In the field's coordinates.
    Ray ray;
    Vec3 view;
    /// Of the ray's direction.
    double length = 0;
    /// The samples that are not clipped away.
    int first = 0;
    int end = 0;
};

/// Says where a picture's samples lie.
class RaySampler {
public:
    /// Throws if the camera or the settings are of no use.
    RaySampler(const Pinhole& camera, const RenderSettings& settings, bool isForwardFacing);

    QSize size() const { return m_camera.size; }
    const RenderSettings& settings() const { return m_settings; }
    int count() const { return int(m_depths.size()); }
    double depthAt(int index) const { return m_depths[index]; }

    /// Without `first` and `end`. None for a ray that cannot enter a forward-facing scene.
    std::optional<Course> unclippedCourseOf(QPoint pixel) const;
    Course courseOf(QPoint pixel) const;
    RaySample sampleOn(const Course& course, int index) const
    {
        return {course.ray.pointAt(m_depths[index]), course.view, float(course.length * m_steps[index])};
    }

private:
    Ray inDeviceCoordinates(const Ray& ray) const;

    Pinhole m_camera;
    RenderSettings m_settings;
    bool m_isForwardFacing;
    std::vector<double> m_depths;
    std::vector<double> m_steps;
};

/// Sums a ray's samples, from the front to the back.
struct Blend {
    Rgb colour = Rgb::Zero();
    float depth = 0;
    float transmittance = 1;

    float opacity() const { return 1 - transmittance; }
    /// Gives the sample's weight.
    float add(float alpha, const Rgb& sampleColour, double t)
    {
        const float weight = alpha * transmittance;
        colour += weight * sampleColour;
        depth += weight * float(t);
        transmittance -= weight;
        return weight;
    }
};

} // namespace tensorscope::nerf
