#pragma once

#include "views/common/Widgets.h"
#include "views/plot/FigurePainter.h"
#include "views/render/Rendered.h"
#include "views/scene/OrbitPane.h"
#include "views/slice/ResolvedSpec.h"

namespace tensorscope::nerf {

/// A field in colour, from the spec's viewpoint; for a training camera, beside its photograph. A worker draws
/// it, roughly at first. It needs no OpenGL.
class RenderView : public OrbitPane {
    Q_OBJECT

public:
    RenderView(const QString& name, Activity& activity, QWidget* parent = nullptr);

    /// The field must have colour.
    void display(const ResolvedSpec& resolved, const QString& title, const QString& note = {});
    /// Stops its work, and lets go of the field and the picture.
    void clear();
    /// Draws again, as after a cancel.
    void forget() { m_feed.forget(); }

    const Rendered& rendered() const { return m_rendered; }
    /// Where the render lies in the pane; then the photograph and the difference.
    QRectF area(std::size_t panel = 0) const;

signals:
    void pixelPicked(const tensorscope::nerf::PickedPixel& pixel);
    /// A picture or a failure has come.
    void changed();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    double pixelsPerRadius() const override;

private:
    Figure figure() const;
    /// What the picture is to have, unless a photograph decides that.
    QSize wantedSize() const;
    void redraw();
    void take(Result<Rendered> rendered);
    void pick(QPointF position);
    void paintPickedPixel(QPainter& painter, const FigureLayout& placed) const;

    std::optional<ResolvedSpec> m_resolved;
    QString m_title;
    QString m_note;
    Rendered m_rendered;
    EmptyState* m_problem = new EmptyState;
    FigurePainter m_painter;
    RenderFeed m_feed;
};

} // namespace tensorscope::nerf
