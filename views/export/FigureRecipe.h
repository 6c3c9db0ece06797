#pragma once

#include "model/core/Interval.h"
#include "model/core/Task.h"

#include <QRectF>
#include <QStringList>

#include <functional>
#include <map>
#include <optional>
#include <vector>

class QImage;
class QIODevice;
class QPaintDevice;
class QPainter;

// The one path from a spec to a file. A page and its command make the same FigureRecipe, so the window,
// the command line and a saved workspace give the same picture.
namespace tensorscope {

struct Figure;

enum class LegendPlace { Below, Above, Right, TopLeft, TopRight, BottomLeft, BottomRight, None };

/// What the user has put in place of a figure's own words and limits. views/plot applies them to any Figure.
struct FigureEdits {
    /// Empty keeps the figure's own, and `none` leaves it out.
    QString xLabel;
    QString yLabel;
    QString rightLabel;
    QString barLabel;
    std::optional<Interval> xLimits;
    std::optional<Interval> yLimits;
    LegendPlace legend = LegendPlace::Below;
    /// `ENTRY=TEXT`
    QStringList legendTexts;

    bool operator==(const FigureEdits&) const = default;
};

/// The label that an `ENTRY=TEXT` is for. A label may itself hold an `=`, so it is the longest that fits.
std::optional<QString> entryNamedBy(const QString& legendText, const QStringList& labels);

/// What drawing a figure has found out.
struct FigureReport {
    /// What did not fit or did not apply. It is for the user, and never part of the picture.
    QStringList remarks;
    /// The figure's own value for each edit that it can take, by the name of that edit's flag.
    std::map<QString, QString> editable;
    /// The legend's own entries.
    QStringList legend;
    /// For a sheet.
    std::vector<FigureReport> panels;
};

struct FigureStyle {
    /// In points of 1/96 inch, which is what figures lay themselves out in.
    QSizeF size{900, 560};
    /// Pixels for each point, in a PNG or in an image inside a PDF or SVG.
    double scale = 1;
    /// Replaces the figure's own title.
    QString title;
    bool hidesTitle = false;
    /// It is only to be glanced at, so a figure that would take long may be rough.
    bool isPreview = false;
    /// Nobody can point at a file to read a name in full, so text is wrapped where a window would elide it.
    bool isForFile = false;
    /// From points to the page's 1/96 inch. It is below 1 for smaller type, and `scale` includes it.
    double magnification = 1;
    FigureEdits edits;
    /// For a panel of a sheet: what goes before its title, such as `(a)`. It may be empty.
    std::optional<QString> mark;

    bool usesOwnTitle() const { return title.isEmpty() && !hidesTitle; }
    QString titleOr(const QString& own) const;
    QSize pixelSize() const { return (size * scale).toSize(); }
    /// In 1/96 inch.
    QSizeF pageSize() const { return size * magnification; }
    bool operator==(const FigureStyle&) const = default;
};

/// Drawing that may take long and needs no widget. It may run on a worker, so it owns all that it uses.
using SlowPaint = std::function<void(QPainter&, const Task&)>;

/// Somewhere to draw a figure. It is a device and not a painter, as QCustomPlot brings a painter of its own.
class Canvas {
public:
    /// `deferred` is null for a vector file. An image must have it painted on afterwards.
    Canvas(QPaintDevice& device, FigureStyle style, std::vector<SlowPaint>* deferred = nullptr);

    const FigureStyle& style() const { return m_style; }
    QRectF rect() const { return {QPointF(), m_style.size}; }
    bool isVector() const { return m_deferred == nullptr; }
    /// Begins `painter` on a white page, scaled to points. Call it once.
    void begin(QPainter& painter) const;
    /// Paints in the painter's present coordinates: in a vector file at once, and in an image last of all.
    void paintSlowly(QPainter& painter, const SlowPaint& paint) const;
    /// For one panel of this canvas's sheet. A painting that is no Figure draws on `image`.
    Canvas forPanel(QImage& image, FigureStyle style) const;

    /// Filled in while drawing, unless it is null.
    FigureReport* report = nullptr;
    /// If it is set, FigurePainter hands it the figure and draws nothing. The figure is valid only meanwhile.
    std::function<void(const Figure&)> takeFigure;

private:
    QPaintDevice& m_device;
    FigureStyle m_style;
    std::vector<SlowPaint>* m_deferred;
};

/// Draws prepared data in the light theme. It runs on the GUI thread, and reads no file.
using Painting = std::function<void(const Canvas&)>;

/// The numbers behind a figure, in full.
struct DataFile {
    /// For the export dialog: "Every point".
    QString description;
    /// Without the dot.
    QString suffix;
    /// Runs on a worker.
    std::function<void(QIODevice&, const Task&)> write;
    /// Slow or large: written when asked for, but not by the export of a whole workspace.
    bool isBulky = false;
};

/// Making one is cheap. It holds the snapshot and spec that it was made from.
struct FigureRecipe {
    /// For the export dialog, and for file names.
    QString name;
    /// The words after `tensorscope` that make this figure, without `-o` and the figure's size and title.
    QStringList command;
    /// Runs on a worker. Empty for something that has data but no picture.
    std::function<Painting(const FigureStyle&, const Task&)> prepare;
    std::vector<DataFile> data;
    /// The 3D scene: it is drawn in pixels, and needs OpenGL.
    bool needsDisplay = false;
    /// For a picture that can go on a turntable: the same, a share of the way around.
    std::function<FigureRecipe(double share)> turned;
    /// A render: it has no title and no vector form, and its command takes only a size in pixels.
    bool isPixelsOnly = false;
    /// What makes it as a panel of a sheet, if `command` does not.
    QStringList panelCommand;
};

} // namespace tensorscope
