#pragma once

#include "model/core/Feed.h"
#include "views/common/Widgets.h"
#include "views/scene/OrbitPane.h"
#include "views/scene/Scene.h"

namespace tensorscope::nerf {

/// Shows a Scene, which a worker draws. Like a SlicePane it holds no state: it asks its owner to move the
/// camera or a plane. It touches OpenGL only once it has a scene and is visible.
class SceneView : public OrbitPane {
    Q_OBJECT

public:
    explicit SceneView(Activity& activity, QWidget* parent = nullptr);

    void setScene(Scene scene, const Camera& camera);
    const Scene& scene() const { return m_wanted.scene; }
    void setNote(const QString& note);
    /// False once it is known that there is no OpenGL.
    bool canDraw() const { return m_canDraw; }
    /// Draws again, as after a cancel.
    void forget();

    /// Where a plane of the scene can be grabbed, besides its edges.
    std::optional<QPointF> handleOf(std::size_t plane) const;
    /// Where a training camera can be clicked.
    QPointF frustumPixel(int frame) const;

signals:
    /// `plane` counts the scene's planes. The offset keeps it within the bounds.
    void planeMoved(std::size_t plane, double offset);
    void framePicked(int frame);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    double pixelsPerRadius() const override;
    bool takeHold(QPointF pixel) override;
    void dragHeld(QPointF pixel) override;

private:
    struct Request {
        Scene scene;
        Shot shot;

        bool operator==(const Request&) const = default;
    };
    struct Frame {
        Request request;
        QImage image;
    };
    struct Grip {
        std::size_t plane;
        Vec3 point;
    };

    Projection projection() const;
    Vec3 handlePoint(const std::vector<Vec3>& section, std::size_t plane) const;
    std::optional<Grip> gripAt(QPointF pixel) const;
    std::optional<int> frameAt(QPointF pixel) const;
    void hover(QPointF pixel);
    void redraw();
    void loadDriver();
    void showFrame(Result<Frame> frame);

    Request m_wanted;
    bool m_hasScene = false;
    bool m_hasDriver = false;
    bool m_canDraw = true;
    Frame m_frame;
    QString m_note;
    EmptyState* m_problem = new EmptyState;
    std::optional<Grip> m_grip;
    LatestJob m_driverJob;
    Feed<Request, Frame> m_frames;
};

} // namespace tensorscope::nerf
