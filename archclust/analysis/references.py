"""The works that the methods paragraph and the captions may cite, by their short form."""

import re

REFERENCES = {
    "Aitchison 1982": "Aitchison, J. (1982). The statistical analysis of compositional data. Journal of the Royal "
    "Statistical Society, Series B, 44(2), 139–177.",
    "Aitchison 1986": "Aitchison, J. (1986). The Statistical Analysis of Compositional Data. London: Chapman & Hall.",
    "Art et al. 1982": "Art, D., Gnanadesikan, R. & Kettenring, J. R. (1982). Data-based metrics for cluster analysis. "
    "Utilitas Mathematica, 21A, 75–99.",
    "Durbin et al. 2002": "Durbin, B. P., Hardin, J. S., Hawkins, D. M. & Rocke, D. M. (2002). A variance-stabilizing "
    "transformation for gene-expression microarray data. Bioinformatics, 18(suppl. 1), S105–S110.",
    "Egozcue et al. 2003": "Egozcue, J. J., Pawlowsky-Glahn, V., Mateu-Figueras, G. & Barceló-Vidal, C. (2003). "
    "Isometric logratio transformations for compositional data analysis. Mathematical Geology, 35(3), 279–300.",
    "Fraley & Raftery 2002": "Fraley, C. & Raftery, A. E. (2002). Model-based clustering, discriminant analysis, and "
    "density estimation. Journal of the American Statistical Association, 97(458), 611–631.",
    "Fred & Jain 2005": "Fred, A. L. N. & Jain, A. K. (2005). Combining multiple clusterings using evidence "
    "accumulation. IEEE Transactions on Pattern Analysis and Machine Intelligence, 27(6), 835–850.",
    "Hartigan 1975": "Hartigan, J. A. (1975). Clustering Algorithms. New York: Wiley.",
    "Hennig 2007": "Hennig, C. (2007). Cluster-wise assessment of cluster stability. Computational Statistics & Data "
    "Analysis, 52(1), 258–271.",
    "Hubert & Arabie 1985": "Hubert, L. & Arabie, P. (1985). Comparing partitions. Journal of Classification, 2(1), "
    "193–218.",
    "Kaufman & Rousseeuw 1990": "Kaufman, L. & Rousseeuw, P. J. (1990). Finding Groups in Data: An Introduction to "
    "Cluster Analysis. New York: Wiley.",
    "Le Bas et al. 1986": "Le Bas, M. J., Le Maitre, R. W., Streckeisen, A. & Zanettin, B. (1986). A chemical "
    "classification of volcanic rocks based on the total alkali-silica diagram. Journal of Petrology, 27(3), 745–750.",
    "Martín-Fernández et al. 2003": "Martín-Fernández, J. A., Barceló-Vidal, C. & Pawlowsky-Glahn, V. (2003). Dealing "
    "with zeros and missing values in compositional data sets using nonparametric imputation. Mathematical Geology, "
    "35(3), 253–278.",
    "Peccerillo & Taylor 1976": "Peccerillo, A. & Taylor, S. R. (1976). Geochemistry of Eocene calc-alkaline volcanic "
    "rocks from the Kastamonu area, northern Turkey. Contributions to Mineralogy and Petrology, 58(1), 63–81.",
    "Rudnick & Gao 2003": "Rudnick, R. L. & Gao, S. (2003). Composition of the continental crust. Treatise on "
    "Geochemistry, 3, 1–64.",
    "Sun & McDonough 1989": "Sun, S.-s. & McDonough, W. F. (1989). Chemical and isotopic systematics of oceanic "
    "basalts: implications for mantle composition and processes. Geological Society, London, Special Publications, "
    "42, 313–345.",
    "Ward 1963": "Ward, J. H. (1963). Hierarchical grouping to optimize an objective function. Journal of the American "
    "Statistical Association, 58(301), 236–244.",
}


def cited(prose: str, short_form: str) -> str:
    """Follow the words with their citation, if they have one."""
    if not short_form:
        return prose
    return f"{prose} ({short_form})"


def references(paragraph: str) -> list[str]:
    """List in full the works that a paragraph cites."""
    return [full for short, full in REFERENCES.items() if re.search(rf"[(;] ?{re.escape(short)}[;)]", paragraph)]
