#pragma once

#include <QString>

namespace tensorscope {

/// LaTeX that sets this text as it is, with no package. A number, or `mean ± deviation`, gets a true minus
/// and powers of ten. Letters beyond Latin and Greek stay UTF-8, for the document's own fonts.
QString latexText(const QString& text);

} // namespace tensorscope
