//! Holds a column's pages to the file's index, since the decoders allocate what a page declares.

use std::sync::Arc;

use parquet::arrow::arrow_reader::RowGroups;
use parquet::column::page::{Page, PageIterator, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};
use parquet::file::reader::FileReader;

pub(super) struct CheckedFile(pub Arc<dyn FileReader>);

impl RowGroups for CheckedFile {
    fn num_rows(&self) -> usize {
        self.0.num_rows()
    }

    fn column_chunks(&self, column: usize) -> Result<Box<dyn PageIterator>> {
        let sizes = self.row_groups().map(|it| it.column(column).num_values());
        let sizes = Vec::from_iter(sizes.map(i64::unsigned_abs));
        let chunks = self.0.column_chunks(column)?;
        Ok(Box::new(CheckedChunks(chunks, sizes.into_iter())))
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        self.0.row_groups()
    }

    fn metadata(&self) -> &ParquetMetaData {
        FileReader::metadata(&*self.0)
    }
}

struct CheckedChunks(Box<dyn PageIterator>, std::vec::IntoIter<u64>);

impl PageIterator for CheckedChunks {}

impl Iterator for CheckedChunks {
    type Item = Result<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        let (pages, values_left) = (self.0.next()?, self.1.next()?);
        Some(pages.map(|pages| Box::new(CheckedPages { pages, values_left }) as _))
    }
}

struct CheckedPages {
    pages: Box<dyn PageReader>,
    values_left: u64,
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(page) = self.pages.get_next_page()? else {
            return Ok(None);
        };
        let values = u64::from(page.num_values());
        let left = match page.is_dictionary_page() {
            true => (values <= page.buffer().len() as u64 + 2).then_some(self.values_left),
            false => self.values_left.checked_sub(values),
        };
        self.values_left =
            left.ok_or_else(|| ParquetError::General("a page declares too many values".into()))?;
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }

    fn at_record_boundary(&mut self) -> Result<bool> {
        self.pages.at_record_boundary()
    }
}

impl Iterator for CheckedPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
