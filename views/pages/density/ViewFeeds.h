#pragma once

#include "model/core/Feed.h"
#include "views/slice/ResolvedSpec.h"

namespace tensorscope::nerf {

/// Finds the training cameras and traces the picked pixel's ray, for the Density page.
class ViewFeeds {
public:
    /// `changed` is called when either has come.
    ViewFeeds(Activity& activity, const std::function<void()>& changed);

    /// Asks for what the spec needs, and gives `resolved` all that has come so far.
    void complete(ResolvedSpec& resolved, const Snapshot& snapshot);
    CamerasPointer cameras() const { return m_cameras.value_or(nullptr); }
    /// Whether a chosen training camera is yet to be read.
    bool awaitsCamera(const ResolvedSpec& resolved) const;
    /// What went wrong, as sentences.
    QStringList warnings(const ResolvedSpec& resolved) const;
    void pause();
    void forget();

private:
    struct CameraRequest {
        TensorAddress address;
        QString file;

        bool operator==(const CameraRequest&) const = default;
    };
    struct RayRequest {
        FieldPointer field;
        Exposure exposure;
        QPoint pixel;

        bool operator==(const RayRequest&) const = default;
    };

    void completeCameras(ResolvedSpec& resolved, const Snapshot& snapshot);
    void completeRay(ResolvedSpec& resolved);

    std::function<void()> m_changed;
    Result<CamerasPointer> m_cameras;
    Result<RayPointer> m_ray;
    Feed<CameraRequest> m_cameraFeed;
    Feed<RayRequest, RayPointer> m_rayFeed;
};

} // namespace tensorscope::nerf
