#pragma once

#include <QAbstractButton>

namespace tensorscope {

/// A small flat button of a card or a pane. Its picture is drawn in the theme's colours, so it is sharp at
/// any scale.
class GlyphButton : public QAbstractButton {
public:
    enum class Glyph { Log, Pin, Maximise, Menu, Previous, Next, Close };

    GlyphButton(Glyph glyph, const QString& name, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;
    /// Whether it is on follows the workspace, not the clicks.
    void nextCheckState() override { }

private:
    Glyph m_glyph;
};

} // namespace tensorscope
