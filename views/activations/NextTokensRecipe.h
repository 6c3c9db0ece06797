#pragma once

#include "model/activations/NextTokens.h"
#include "model/compare/Side.h"
#include "views/export/FigureRecipe.h"
#include "views/export/Table.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// A row for each block, with its likeliest tokens from the left.
Figure nextTokensFigure(const std::shared_ptr<const NextTokens>& next, const Checkpoint& checkpoint);
/// The same rows, for people.
Table nextTokensTable(const NextTokens& next);

FigureRecipe nextTokensRecipe(const Snapshot& snapshot, const Side& model, const ActivationSpec& spec);

} // namespace tensorscope
