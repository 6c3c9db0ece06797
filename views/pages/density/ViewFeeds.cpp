#include "views/pages/density/ViewFeeds.h"

#include "views/common/Widgets.h"

namespace tensorscope::nerf {

ViewFeeds::ViewFeeds(Activity& activity, const std::function<void()>& changed)
    : m_changed(changed)
    , m_cameraFeed(activity, Text::tr("Reading the cameras"))
    , m_rayFeed(
          activity, Text::tr("Tracing the ray"),
          [](const RayRequest& request, const Task&, const auto&) {
              return std::make_shared<const RayTrace>(
                  request.field->traceRay(request.exposure.camera, request.pixel, request.exposure.settings));
          },
          [this](Result<RayPointer> ray) {
              m_ray = std::move(ray);
              m_changed();
          })
{
}

void ViewFeeds::complete(ResolvedSpec& resolved, const Snapshot& snapshot)
{
    completeCameras(resolved, snapshot);
    completeRay(resolved);
}

void ViewFeeds::completeCameras(ResolvedSpec& resolved, const Snapshot& snapshot)
{
    const auto find = [resolved, snapshot](const Task& task) { return camerasOf(resolved, snapshot, task); };
    const auto keep = [this](Result<CamerasPointer> cameras) {
        m_cameras = std::move(cameras);
        m_changed();
    };
    const CameraRequest request{resolved.loadedField.address, resolved.spec.camerasFile};
    if (m_cameraFeed.want(request, find, keep))
        m_cameras = nullptr;
    resolved.cameras = cameras();
}

void ViewFeeds::completeRay(ResolvedSpec& resolved)
{
    if (resolved.hasRay()) {
        const PickedPixel& picked = *resolved.spec.ray;
        m_rayFeed.want(
            {resolved.loadedField.field, resolved.exposure(picked.from, picked.size), picked.pixel});
    } else {
        m_rayFeed.forget();
        m_ray = nullptr;
    }
    resolved.ray = m_ray.value_or(nullptr);
}

bool ViewFeeds::awaitsCamera(const ResolvedSpec& resolved) const
{
    return resolved.spec.frame && m_cameraFeed.isRunning();
}

QStringList ViewFeeds::warnings(const ResolvedSpec& resolved) const
{
    QStringList sentences;
    if (!m_cameras)
        sentences << Text::tr("No training cameras: %1.").arg(m_cameras.error().message());
    else if (resolved.spec.frame && !resolved.chosenCamera() && resolved.cameras)
        sentences << Text::tr("There is no training camera %1.").arg(*resolved.spec.frame);
    if (const TrainingCamera* chosen = resolved.chosenCamera(); chosen && chosen->isDistorted)
        sentences << Text::tr("The render leaves out this camera's lens distortion, which lowers the PSNR.");
    if (!m_ray)
        sentences << Text::tr("No ray: %1.").arg(m_ray.error().message());
    return sentences;
}

void ViewFeeds::pause()
{
    m_cameraFeed.pause();
    m_rayFeed.pause();
}

void ViewFeeds::forget()
{
    m_cameraFeed.forget();
    m_rayFeed.forget();
}

} // namespace tensorscope::nerf
