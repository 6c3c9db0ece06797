#include "views/common/Widgets.h"
#include "views/pages/curves/summaries/LoggedImages.h"
#include "views/pages/curves/summaries/SummaryCards.h"
#include "views/plot/PlotGestures.h"

#include <QPainter>

namespace tensorscope {
namespace {

class ImagePanel : public QWidget {
public:
    explicit ImagePanel(const QRectF& part)
        : m_part(part)
    {
        setFocusPolicy(Qt::ClickFocus);
    }

    void display(LoggedImages logged)
    {
        m_logged = std::move(logged);
        update();
    }

    struct Hit {
        const QImage* image;
        QRectF box;
    };

    /// The image whose box is nearest.
    std::optional<Hit> imageAt(QPointF point) const
    {
        const std::vector<QRectF> boxes = m_logged.boxesIn(rect());
        const auto nearest = std::ranges::min_element(
            boxes, {}, [&](const QRectF& box) { return (box.center() - point).manhattanLength(); });
        if (nearest == boxes.end() || nearest->isEmpty())
            return std::nullopt;
        return Hit{&m_logged.images[nearest - boxes.begin()], *nearest};
    }

    /// In fractions of the whole image.
    QPointF placeIn(const Hit& hit, QPointF point) const
    {
        const QPointF inBox = point - hit.box.topLeft();
        return m_part.topLeft()
             + QPointF(inBox.x() / hit.box.width(), inBox.y() / hit.box.height()) * m_part.width();
    }

    QString readoutAt(QPointF point) const
    {
        const auto hit = imageAt(point);
        if (!hit || !hit->box.contains(point))
            return {};
        const QImage& image = *hit->image;
        const QPointF place = placeIn(*hit, point);
        const QPoint pixel(std::min(int(place.x() * image.width()), image.width() - 1),
                           std::min(int(place.y() * image.height()), image.height() - 1));
        const QRgb color = image.pixel(pixel);
        const QString text = Text::tr("x %1  y %2   RGB %3 %4 %5")
                                 .arg(pixel.x())
                                 .arg(pixel.y())
                                 .arg(qRed(color))
                                 .arg(qGreen(color))
                                 .arg(qBlue(color));
        return image.hasAlphaChannel() ? Text::tr("%1   alpha %2").arg(text).arg(qAlpha(color)) : text;
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        const std::vector<QRectF> boxes = m_logged.boxesIn(rect());
        for (std::size_t index = 0; index < boxes.size(); ++index) {
            const QImage& image = m_logged.images[index];
            const QRect box = boxes[index].toRect();
            const QRectF source = QTransform::fromScale(image.width(), image.height()).mapRect(m_part);
            painter.fillRect(box.adjusted(-1, -1, 1, 1), Theme::of(this).grid);
            painter.setRenderHint(QPainter::SmoothPixmapTransform,
                                  source.width() > box.width() * devicePixelRatioF());
            painter.drawImage(box, image, source);
        }
    }

private:
    const QRectF& m_part;
    LoggedImages m_logged;
};

class ImageCard : public RunPanelsCard {
public:
    ImageCard(PageState& state, const Card& card)
        : RunPanelsCard(state, card, {150, 170})
    {
    }

private:
    void load(const Request& request) override
    {
        const auto& zooms = state().spec.zooms;
        const Zoom zoom = zooms.contains(zoomKey()) ? zooms.at(zoomKey()) : Zoom();
        const Interval across = zoom.x.value_or(Interval{0, 1});
        if (const QRectF part = partAt({across.low, zoom.y.value_or(across).low}, across.size());
            std::exchange(m_part, part) != part)
            update();
        loadEach<ImagePanel>(request, LoggedImages::of);
    }

    /// Not the card's own id, whose zoom is that of a chart's axes.
    QString zoomKey() const { return "picture:" + card().id; }

    static QRectF partAt(QPointF corner, double size)
    {
        size = std::clamp(size, 1e-6, 1.0);
        return {std::clamp(corner.x(), 0.0, 1 - size), std::clamp(corner.y(), 0.0, 1 - size), size, size};
    }

    QWidget* makePanel() override
    {
        auto* images = new ImagePanel(m_part);
        images->setAccessibleName(tr("Images of %1").arg(card().title()));
        PlotGestures* gestures = addGestures(images);
        connect(gestures, &PlotGestures::hovered, this,
                [=, this](QPointF point) { state().view.showReadout(images->readoutAt(point)); });
        connect(gestures, &PlotGestures::zoomed, this, [=, this](const ZoomGesture& gesture) {
            const auto hit = images->imageAt(gesture.position);
            if (!hit)
                return;
            const int pixels = std::max(hit->image->width(), hit->image->height());
            if (gesture.factor < 1 && m_part.width() * pixels < 4)
                return;
            const QRectF box = gesture.target(hit->box);
            const double fraction =
                std::max(box.width() / hit->box.width(), box.height() / hit->box.height());
            const double size = std::max(m_part.width() * fraction, 2.0 / pixels);
            showPart(images->placeIn(*hit, box.center()) - QPointF(size, size) / 2, size);
        });
        return images;
    }

    void showPart(QPointF corner, double size)
    {
        const QRectF part = partAt(corner, size);
        state().edit([&](CurveSpec& spec) {
            if (part.width() < 1)
                spec.zooms[zoomKey()] = {Interval{part.left(), part.right()},
                                         Interval{part.top(), part.bottom()}};
            else
                spec.zooms.erase(zoomKey());
        });
    }

    void fit() override { showPart({}, 1); }

    void fillMenu(QMenu& menu, std::optional<QPoint>) override
    {
        for (std::size_t index = 0; index < panelCount(); ++index) {
            const ShownRun& run = runOf(index);
            menu.addAction(
                tr("Open %1 as a tensor").arg(plainMenuText(run.label)), this,
                [this, address = run.address] { state().openAsTensor(address, card().tags.front()); });
        }
        if (m_part.width() < 1)
            menu.addAction(tr("Reset zoom"), this, &ImageCard::fit);
    }

    /// The part of each image that is shown, in fractions of its size.
    QRectF m_part{0, 0, 1, 1};
};

} // namespace

CardFrame* makeImageCard(PageState& state, const Card& card)
{
    return new ImageCard(state, card);
}

} // namespace tensorscope
